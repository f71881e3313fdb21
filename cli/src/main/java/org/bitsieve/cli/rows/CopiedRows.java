package org.bitsieve.cli.rows;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.bitsieve.cli.console.Destination;
import org.bitsieve.input.FileContent;
import org.bitsieve.input.InputFormat;
import org.bitsieve.input.ParquetCopy;
import org.bitsieve.input.batch.RowBatch;
import org.jspecify.annotations.Nullable;

/** Rows of Parquet files, which are copied whole once all have been chosen. */
final class CopiedRows implements RowOutput {
  /** A file or a folder, which appears when it is committed. */
  private interface Target extends Closeable {
    void write(boolean ofKept) throws IOException;

    void commit() throws IOException;
  }

  private final Job job;
  private final ParquetCopy copy;

  /** That of the dropped rows is first, as the other may replace the input that had them. */
  private final List<Target> targets = new ArrayList<>();

  CopiedRows(Job job) throws IOException {
    if (!job.column().isEmpty()) {
      throw new IllegalArgumentException(
          "a Parquet file keeps its schema, so it cannot get a column \""
              + job.column()
              + "\"; write CSV instead");
    }
    this.job = job;
    copy = new ParquetCopy(job.tempDir());
    try {
      if (job.to().rejects != null) {
        targets.add(open(job.to().rejects));
      }
      targets.add(open(Objects.requireNonNull(job.to().output)));
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  private Target open(Path path) throws IOException {
    if (job.inputs().stream().noneMatch(name -> Files.isDirectory(Path.of(name)))) {
      return openFile(path);
    } else if (job.inputs().size() > 1) {
      throw new IllegalArgumentException(
          "a folder of Parquet files is written as a folder, so it must be the only input whose rows are kept");
    }
    return openFolder(Path.of(job.inputs().get(0)), path);
  }

  private Target openFile(Path path) throws IOException {
    Destination to = Destination.open(job.console(), path, FileContent.PARQUET);
    return new Target() {
      @Override
      public void write(boolean ofKept) throws IOException {
        copy.write(copy.parts(), ofKept, to.out());
      }

      @Override
      public void commit() throws IOException {
        to.commit();
      }

      @Override
      public void close() throws IOException {
        to.close();
      }
    };
  }

  private Target openFolder(Path table, Path path) throws IOException {
    NewFolder folder = new NewFolder(path, table);
    return new Target() {
      @Override
      public void write(boolean ofKept) throws IOException {
        for (ParquetCopy.Part part : copy.parts()) {
          folder.write(
              table.relativize(Objects.requireNonNull(part.path())),
              out -> copy.write(List.of(part), ofKept, out));
        }
      }

      @Override
      public void commit() throws IOException {
        folder.commit();
      }

      @Override
      public void close() throws IOException {
        folder.close();
      }
    };
  }

  @Override
  public InputFormat.Builder adjust(InputFormat.Builder format) {
    return format.forCopy(copy);
  }

  @Override
  public void offer(RowBatch batch) throws IOException {
    job.protectBadRows(batch);
  }

  @Override
  public void print(String first, byte[] row, int offset, int length) throws IOException {
    copy.keep(row, offset);
  }

  @Override
  public @Nullable Destination text() {
    return null;
  }

  @Override
  public void commit() throws IOException {
    for (int i = 0; i < targets.size(); i++) {
      targets.get(i).write(i == targets.size() - 1);
    }
    for (Target target : targets) {
      target.commit();
    }
  }

  @Override
  public void close() throws IOException {
    try (copy) {
      for (Target target : targets) {
        target.close();
      }
    }
  }
}
