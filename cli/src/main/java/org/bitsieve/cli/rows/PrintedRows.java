package org.bitsieve.cli.rows;

import java.io.IOException;
import java.nio.file.Path;
import org.bitsieve.cli.console.Destination;
import org.bitsieve.cli.console.OldFile;
import org.bitsieve.input.FileContent;
import org.bitsieve.input.InputFormat;
import org.bitsieve.input.batch.Layout;
import org.bitsieve.input.batch.RowBatch;
import org.jspecify.annotations.Nullable;

/** Rows that are written as they are selected: as text, or to a workbook. */
final class PrintedRows implements RowOutput {
  private final Job job;
  private final boolean isWorkbook;
  private final RowFile kept;
  private final @Nullable Rejects rejects;
  private boolean hasBegun;

  PrintedRows(Job job, FileContent content) throws IOException {
    this.job = job;
    isWorkbook = content == FileContent.PLAIN_WORKBOOK;
    kept = new RowFile(job, job.to().output, content);
    try {
      rejects =
          job.to().rejects == null
              ? null
              : new Rejects(new RowFile(job, job.to().rejects, content), job.tempDir());
    } catch (IOException | RuntimeException e) {
      kept.close();
      throw e;
    }
  }

  @Override
  public InputFormat.Builder adjust(InputFormat.Builder format) {
    return isWorkbook ? format.forWorkbook() : format;
  }

  @Override
  public void begin(Layout file) throws IOException {
    Path output = job.to().output;
    boolean replacesIt =
        job.inputs().contains(file.source)
            ? OldFile.is(output, file.source)
            : job.inputs().contains("-") && OldFile.is(output, "-");
    if (replacesIt && file.hasTitles) {
      throw OldFile.loses(output, "the lines above its header");
    }
    if (!hasBegun) {
      hasBegun = true;
      kept.begin(file, replacesIt);
      if (rejects != null) {
        rejects.file.begin(file, replacesIt);
      }
    }
  }

  @Override
  public void header(byte[] row) throws IOException {
    kept.print(job.column(), row, 0, row.length);
    if (rejects != null) {
      rejects.file.print("", row, 0, row.length);
    }
  }

  @Override
  public void offer(RowBatch batch) throws IOException {
    job.protectBadRows(batch);
    if (rejects != null) {
      rejects.add(batch.allRows());
    }
  }

  @Override
  public void print(String first, byte[] row, int offset, int length) throws IOException {
    if (rejects != null) {
      rejects.skipTo(row, offset, length);
    }
    kept.print(first, row, offset, length);
  }

  @Override
  public Destination text() {
    return kept.to;
  }

  /** The dropped rows come first, as the output may replace the input that had them. */
  @Override
  public void commit() throws IOException {
    if (rejects != null) {
      rejects.commit();
    }
    kept.commit();
  }

  @Override
  public void close() throws IOException {
    try (rejects) {
      kept.close();
    }
  }
}
