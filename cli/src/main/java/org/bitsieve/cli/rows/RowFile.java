package org.bitsieve.cli.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import org.bitsieve.cli.console.Destination;
import org.bitsieve.input.Compression;
import org.bitsieve.input.FileContent;
import org.bitsieve.input.batch.Layout;
import org.bitsieve.input.sheet.SheetWriter;
import org.jspecify.annotations.Nullable;

/** One place to which rows are written, as text or as a workbook. */
final class RowFile implements Closeable {
  final Destination to;
  private final @Nullable SheetWriter sheet;
  private final boolean readsTables;
  private String afterFirst = "\t";

  RowFile(RowOutput.Job job, @Nullable Path path, FileContent content) throws IOException {
    to = Destination.open(job.console(), path, content);
    to.out().terminator = job.input().nulSeparated ? 0 : '\n';
    sheet = content == FileContent.PLAIN_WORKBOOK ? new SheetWriter(to.out()) : null;
    readsTables = job.input().takesTable();
  }

  /** Takes the start of the first input. An output that replaces that keeps its form. */
  void begin(Layout first, boolean replacesIt) throws IOException {
    if (sheet != null) {
      sheet.setWidths(first.widths);
      return;
    }
    String ending = to.isStdout() ? "" : Compression.endingOf(String.valueOf(to.path()));
    if (!replacesIt && !ending.equals(Compression.endingOf(first.source))) {
      checkEnding(ending, first);
    }
    afterFirst = ending.equals("csv") && first.separator != null ? first.separator : "\t";
    if (replacesIt) {
      to.out().writeAs(first.charset, first.lineEnd);
    }
    // Excel needs the mark to show accents. In a pipe, it would become part of a key.
    if (first.hasByteOrderMark
        && !to.isStdout()
        && (replacesIt || readsTables || ending.matches("[ct]sv"))) {
      to.out().write("\uFEFF".getBytes(UTF_8));
    }
  }

  /** Rows are written as they were, so the name must not promise another format. */
  private void checkEnding(String ending, Layout first) {
    String separator = first.separator;
    String fitting =
        first.isJson
            ? "jsonl"
            : separator == null
                ? ending
                : separator.equals("\t") ? "tsv" : separator.equals(" ") ? "txt" : "csv";
    if (ending.matches("[ct]sv|(nd)?jsonl?")
        && !ending.equals(fitting)
        && !(first.isJson && ending.contains("json"))) {
      throw new IllegalArgumentException(
          "%s names another format than the rows of %s have; end its name in .%s"
              .formatted(to.path(), first.source, fitting));
    }
  }

  void print(String first, byte[] row, int offset, int length) throws IOException {
    if (sheet != null) {
      sheet.write(first, row, offset, length);
      return;
    }
    if (!first.isEmpty()) {
      to.out().write((first + afterFirst).getBytes(UTF_8));
    }
    to.out().line(row, offset, length);
  }

  void commit() throws IOException {
    if (sheet != null) {
      sheet.finish();
    }
    to.commit();
  }

  @Override
  public void close() throws IOException {
    to.close();
  }
}
