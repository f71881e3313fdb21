package org.bitsieve.input.sheet;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Format;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.batch.RowBatch;
import org.bitsieve.input.stream.Zip;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/**
 * One sheet of a workbook, read as the CSV that it shows.
 *
 * @param text the format of that CSV
 * @param sheet a name or a number from 1; null for the first that is not hidden
 * @param typedRows whether rows are for a {@link SheetWriter}
 */
public record SheetFormat(Options options, Format text, @Nullable String sheet, boolean typedRows) {
  /** Real workbooks unpack to 5 to 30 times their size. */
  private static final int MAX_RATIO = 200;

  private static final long ALWAYS_ALLOWED = 32 << 20;

  public static boolean isWorkbook(Zip zip) {
    return zip.has("xl/workbook.xml");
  }

  /** Returns a reader that needs the archive no longer. Its path is null if it has none. */
  public Format.Reader open(
      Zip zip, FileChannel file, @Nullable Path path, Runnable awaitEarlierBatches)
      throws IOException {
    awaitEarlierBatches.run();
    long maxBytes = ALWAYS_ALLOWED + MAX_RATIO * file.size();
    check(zip, maxBytes);
    ReadingOptions reading = new ReadingOptions(zip.has("xl/styles.xml"), false);
    SheetText rows;
    String which;
    try (ReadableWorkbook book =
        path != null
            ? new ReadableWorkbook(path.toFile(), reading)
            : new ReadableWorkbook(Channels.newInputStream(file.position(0)), reading)) {
      List<Sheet> all = book.getSheets().toList();
      Sheet chosen = choose(all);
      which =
          all.size() == 1
              ? ""
              : " (this is sheet \""
                  + chosen.getName()
                  + options.named("\"; {sheet} chooses another)");
      rows = new SheetText(chosen, !options.columns().isEmpty(), maxBytes, options.tempDir());
      if (rows.allTextWasMissing() && zip.members().stream().noneMatch(SheetFormat::isSharedText)) {
        rows.close();
        throw new BadInput("the workbook's text is missing; save it again from its source");
      } else if (rows.isEmpty() && sheet == null && all.size() > 1) {
        rows.close();
        throw new BadInput("the sheet is empty, or is a chart" + which);
      }
    } catch (RuntimeException e) {
      throw new BadInput(
          "the workbook cannot be read ("
              + e.getMessage()
              + "); save it again as an Excel Workbook",
          e);
    }
    Format.Reader lines = text.open("", rows, awaitEarlierBatches);
    return new Format.Reader() {
      @Override
      public @Nullable RowBatch next(@Nullable RowBatch spare) throws IOException {
        try {
          RowBatch batch = lines.next(null);
          return batch == null ? null : new SheetBatch(batch, options, typedRows);
        } catch (BadInput e) {
          throw new BadInput(e.line, e.getMessage() + which, e);
        }
      }

      @Override
      public void close() throws IOException {
        rows.close();
      }
    };
  }

  /** The library checks neither sizes nor checksums, and keeps all shared text on the heap. */
  private void check(Zip zip, long maxBytes) throws IOException {
    long left = maxBytes;
    for (Zip.Member part : zip.members()) {
      left -= part.size();
      if (part.size() < 0 || left < 0) {
        throw tooLarge();
      } else if (isSharedText(part)) {
        options.requireHeap(3 * part.size(), "the workbook's text", "save the sheet as CSV");
      }
      try (InputStream in = part.open()) {
        in.transferTo(OutputStream.nullOutputStream());
      }
    }
  }

  private static boolean isSharedText(Zip.Member part) {
    return part.name().endsWith("sharedStrings.xml");
  }

  static BadInput tooLarge() {
    return new BadInput(
        "the workbook unpacks to over "
            + MAX_RATIO
            + " times its size, or has a row of over 16 MiB; save the sheet as CSV");
  }

  private Sheet choose(List<Sheet> all) throws BadInput {
    Stream<Sheet> matches =
        sheet == null
            ? all.stream().filter(one -> one.getVisibility() == SheetVisibility.VISIBLE)
            : Stream.concat(
                all.stream().filter(one -> one.getName().equalsIgnoreCase(sheet)),
                all.stream().filter(one -> sheet.equals(Integer.toString(one.getIndex() + 1))));
    return matches
        .findFirst()
        .orElseThrow(
            () ->
                new BadInput(
                    options.named("it has no such sheet; give {sheet} one of ")
                        + all.stream()
                            .map(one -> '"' + one.getName() + '"')
                            .collect(joining(", "))));
  }
}
