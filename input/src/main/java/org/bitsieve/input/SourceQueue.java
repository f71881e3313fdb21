package org.bitsieve.input;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Format;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.batch.ParquetSupport;
import org.bitsieve.input.lines.BlockReader;
import org.bitsieve.input.lines.TextFormat;
import org.bitsieve.input.sheet.SheetBatch;
import org.bitsieve.input.sheet.TextBatch;
import org.bitsieve.input.sheet.Workbook;
import org.bitsieve.input.stream.Zip;
import org.bitsieve.spi.Disk;
import org.jspecify.annotations.Nullable;

/**
 * Opens the sources in turn, each by its signature, and goes into folders and archives. Not
 * thread-safe.
 */
final class SourceQueue implements Closeable {
  private interface Opener {
    Format.Reader open() throws IOException;
  }

  /** A file of an archive or a folder, or a sheet; with what to add to an error in its start. */
  private record Part(String name, String hint, Opener opener) {}

  private final KeyReader owner;
  private final InputFormat format;
  private final Options options;
  private final Runnable awaitEarlierBatches;
  private final Deque<Source> waiting;
  private final Deque<Part> parts = new ArrayDeque<>();

  // What the present source and the present part hold open, the last first.
  private final Deque<Closeable> ofSource = new ArrayDeque<>();
  private final Deque<Closeable> ofPart = new ArrayDeque<>();

  private String name = "";
  private String hint = "";

  SourceQueue(KeyReader owner, Runnable awaitEarlierBatches) {
    this.owner = owner;
    format = owner.format;
    options = format.options;
    this.awaitEarlierBatches = awaitEarlierBatches;
    waiting = new ArrayDeque<>(owner.sources);
  }

  /** Returns what messages call the file that was opened last. */
  String name() {
    return name;
  }

  /** Adds to an error in that file how to choose another. */
  BadInput withHint(BadInput bad) {
    return hint.isEmpty()
        ? bad
        : new BadInput(bad.line, bad.getMessage() + options.named(hint), bad);
  }

  /** Closes the last file and returns a reader of the next, or null if there is none. */
  Format.@Nullable Reader next() throws IOException {
    closeAll(ofPart);
    while (parts.isEmpty()) {
      closeAll(ofSource);
      Source source = waiting.poll();
      if (source == null) {
        return null;
      }
      name = source.name();
      hint = "";
      findParts(source);
    }
    Part part = parts.remove();
    name = part.name;
    hint = part.hint;
    return held(ofPart, part.opener.open());
  }

  private static <T extends Closeable> T held(Deque<Closeable> open, T resource) {
    open.push(resource);
    return resource;
  }

  private void findParts(Source source) throws IOException {
    Path folder = source.path();
    if (folder != null && Files.isDirectory(folder)) {
      addFolder(folder, source.files(folder));
      return;
    }
    Signature.Found found = Signature.of(held(ofSource, source.open(owner.bytesRead)), name);
    Path path = source.size().isPresent() ? source.path() : null;
    InputStream stream = found.stream();
    if (format.copy != null && found.signature() != Signature.PARQUET) {
      throw new BadInput("only the rows of Parquet files can be written to one; write CSV instead");
    }
    switch (found.signature()) {
      case TEXT -> add(() -> openText(stream));
      case BITSIEVE -> {
        refuseForWorkbook("an exact index");
        add(() -> new IndexReader(path, stream, options, format.anyOrder));
      }
      case PARQUET -> add(() -> openParquet(path, seekable(path, stream), Map.of(), null));
      case ZIP -> addZip(held(ofSource, seekable(path, stream)));
    }
  }

  private void add(Opener whole) {
    parts.add(new Part(name, "", whole));
  }

  private Format.Reader openText(InputStream stream) throws IOException {
    BlockReader blocks = format.texts.ofFile(name).open(name, stream, awaitEarlierBatches);
    return format.forWorkbook ? TextBatch.open(blocks, options) : blocks;
  }

  private void refuseForWorkbook(String what) throws BadInput {
    if (format.forWorkbook) {
      throw new BadInput(what + " cannot be written to a workbook; write CSV instead");
    }
  }

  /** These formats are read from their end, so a pipe is first copied to a temporary file. */
  private FileChannel seekable(@Nullable Path path, InputStream stream) throws IOException {
    if (path != null) {
      long size = Files.size(path);
      ofSource.push(() -> owner.bytesRead.addAndGet(size));
      return FileChannel.open(path);
    }
    FileChannel copy = Disk.scratchFile(options.tempDir());
    try {
      stream.transferTo(Channels.newOutputStream(copy));
      return copy;
    } catch (IOException e) {
      copy.close();
      throw e;
    }
  }

  private void addFolder(Path folder, List<Path> files) throws IOException {
    List<String> found = keyNames(folder, files);
    List<String> keyNames = found != null ? found : keyNames(folder, PartFiles.list(folder));
    for (Path file : files) {
      Map<String, String> partition = PartFiles.partitionOf(folder.relativize(file));
      parts.add(
          new Part(
              file.toString(),
              "",
              () ->
                  openParquet(
                      file, seekable(file, InputStream.nullInputStream()), partition, keyNames)));
    }
  }

  /** A column may have been added to a table, so the first file that has the key's names them. */
  private @Nullable List<String> keyNames(Path folder, List<Path> files) throws IOException {
    for (Path file : files) {
      var part = new ParquetSupport.Part(PartFiles.partitionOf(folder.relativize(file)), null, -1);
      try (FileChannel channel = FileChannel.open(file)) {
        return ParquetCopy.support().open(channel, part, options, () -> {}).keyNames();
      } catch (BadInput e) {
        // It is reported when that file is read, unless another has the columns.
      }
    }
    return null;
  }

  private Format.Reader openParquet(
      @Nullable Path path,
      FileChannel file,
      Map<String, String> partition,
      @Nullable List<String> keyNames)
      throws IOException {
    ParquetCopy copy = format.copy;
    if (copy == null || path != null) {
      ofPart.push(file);
    }
    refuseForWorkbook("Parquet");
    long firstPlace = copy == null ? -1 : copy.begin(name, path, file, options);
    ParquetSupport.Reader reader =
        ParquetCopy.support()
            .open(
                file,
                new ParquetSupport.Part(partition, keyNames, firstPlace),
                options,
                awaitEarlierBatches);
    if (copy != null) {
      copy.addRows(reader.rows());
    }
    return reader;
  }

  private void addZip(FileChannel file) throws IOException {
    Zip zip = held(ofSource, new Zip(file, options));
    if (Workbook.isIn(zip)) {
      awaitEarlierBatches.run();
      addSheets(Workbook.open(zip, file.size(), options));
    } else if (zip.has("[Content_Types].xml")
        || zip.has("META-INF/manifest.xml")
        || zip.has("Index/Document.iwa")) {
      throw new BadInput(
          "this is a document or a spreadsheet, but not .xlsx; save it as .xlsx or CSV");
    } else {
      addMembers(zip.members(), zip.members(format.members, options));
    }
  }

  private void addMembers(List<Zip.Member> all, List<Zip.Member> chosen) {
    String hint = all.size() > 1 ? "; or choose the archive's files with {members}" : "";
    for (Zip.Member member : chosen) {
      owner.observer.part(name, member.name(), chosen.size() < all.size());
      parts.add(
          new Part(name + ", " + member.name(), hint, () -> openText(held(ofPart, member.open()))));
    }
  }

  private void addSheets(Workbook book) throws IOException {
    TextFormat rows = format.texts.ofSheet();
    boolean isAlone = book.sheets().size() == 1;
    List<Workbook.Sheet> filled = isAlone ? book.sheets() : book.filledSheets();
    List<Workbook.Sheet> chosen = book.choose(format.sheet, filled, options);
    for (Workbook.Sheet sheet : chosen) {
      String own = "sheet \"" + sheet.name() + '"';
      if (!filled.equals(List.of(sheet))) {
        owner.observer.part(name, own, !chosen.containsAll(filled));
      }
      parts.add(
          new Part(
              isAlone ? name : name + ", " + own,
              isAlone ? "" : "; or choose another sheet with {sheet}",
              () -> SheetBatch.open(book, sheet, rows, options, format.forWorkbook)));
    }
  }

  private static void closeAll(Deque<Closeable> open) throws IOException {
    while (!open.isEmpty()) {
      open.pop().close();
    }
  }

  @Override
  public void close() throws IOException {
    closeAll(ofPart);
    closeAll(ofSource);
  }
}
