package org.bitsieve.cli.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Destination;
import org.bitsieve.cli.console.OldFile;
import org.bitsieve.cli.options.InputOptions;
import org.bitsieve.cli.options.RowOptions;
import org.bitsieve.input.Compression;
import org.bitsieve.input.FileContent;
import org.bitsieve.input.InputFormat;
import org.bitsieve.input.batch.Layout;
import org.bitsieve.input.batch.RowBatch;
import org.bitsieve.spi.Disk;
import org.jspecify.annotations.Nullable;

/** Takes the rows that a command selects, in input order and as its reader gave them. */
public interface RowOutput extends Closeable {
  /**
   * What a command writes.
   *
   * @param inputs those that its rows come from
   * @param others the other files that it reads
   * @param column the name of a cell that it puts before each row, or empty
   */
  record Job(
      Console console,
      RowOptions to,
      InputOptions input,
      List<String> inputs,
      List<String> others,
      String column,
      Path tempDir) {
    public Job {
      inputs = inputs.isEmpty() ? List.of("-") : inputs;
    }

    /** Bad rows may be dropped from an input only if they are kept elsewhere. */
    void protectBadRows(RowBatch batch) throws IOException {
      if (batch.badRows > 0 && to.rejects == null) {
        OldFile.protect(to.output, inputs, "its bad rows, unless --rejects takes them");
      }
    }
  }

  /** Opens what the names of the outputs ask for. */
  static RowOutput open(Job job) throws IOException {
    Path output = job.to.output;
    Path rejects = job.to.rejects;
    protectInputs(job);
    FileContent content = contentOf(output, job.inputs);
    if (rejects != null) {
      checkRejects(job, rejects, content);
    }
    return content == FileContent.PARQUET ? new CopiedRows(job) : new PrintedRows(job, content);
  }

  /** Opens a place for text that is not the inputs' rows alone. */
  static RowOutput openForText(Job job, String flag, boolean hasRows) throws IOException {
    if (hasRows) {
      protectInputs(job);
    }
    if (job.to.rejects != null) {
      throw new IllegalArgumentException("--rejects does not go with " + flag);
    }
    return new PrintedRows(job, FileContent.TEXT);
  }

  private static void protectInputs(Job job) throws IOException {
    Path output = job.to.output;
    for (String name : job.inputs) {
      if (Destination.isStdout(output) && job.console.outIs(name)) {
        throw new IllegalArgumentException(
            (name.equals("-") ? "standard input" : name)
                + " is also where the output goes; write to another file");
      }
    }
    if (job.input.comment != null) {
      OldFile.protect(output, job.inputs, "its comments");
    }
    if (!job.column.isEmpty()) {
      OldFile.protect(output, job.inputs, "its form, as each row gets a cell");
    }
    if (job.inputs.contains("-")
        && !job.input.takesTable()
        && Compression.endingOf(String.valueOf(output)).matches("[ct]sv")) {
      OldFile.protect(
          output, List.of("-"), "lines of its quoted cells, as standard input has no name");
    }
    if (job.input.takesCells()) {
      OldFile.protect(output, job.inputs, "its rows, as only cells are printed");
    }
  }

  private static FileContent contentOf(@Nullable Path output, List<String> inputs)
      throws IOException {
    if (output == null || Destination.isStdout(output)) {
      return FileContent.TEXT;
    }
    String ending = Compression.endingOf(output.toString());
    boolean isParquet =
        ending.matches("parquet|parq|pq")
            || (ending.isEmpty()
                && Files.isDirectory(Path.of(inputs.get(0)))
                && (Files.notExists(output) || Files.isDirectory(output)))
            || (OldFile.is(output, inputs.get(0)) && FileContent.of(output) == FileContent.PARQUET);
    return isParquet
        ? FileContent.PARQUET
        : ending.equals("xlsx") ? FileContent.PLAIN_WORKBOOK : FileContent.TEXT;
  }

  private static void checkRejects(Job job, Path rejects, FileContent content) throws IOException {
    List<String> taken = new ArrayList<>(job.inputs);
    taken.addAll(job.others);
    taken.add(Destination.isStdout(job.to.output) ? "-" : String.valueOf(job.to.output));
    boolean isFile = Files.notExists(rejects) || Files.isRegularFile(rejects);
    for (String name : taken) {
      boolean isNew = !name.equals("-") && Files.notExists(Path.of(name));
      if (Destination.isStdout(rejects)
          || OldFile.is(rejects, name)
          || job.console.outIs(rejects.toString())
          || (isFile && isNew && Disk.isSame(rejects, Path.of(name)))) {
        throw new IllegalArgumentException("--rejects needs a file of its own, not " + rejects);
      }
    }
    if (contentOf(rejects, job.inputs) != content) {
      throw new IllegalArgumentException(
          "--rejects gets the format of -o; give both names the same ending");
    }
  }

  /** Makes a reader give rows in the form that this takes. */
  InputFormat.Builder adjust(InputFormat.Builder format);

  /** Takes the start of each file. */
  default void begin(Layout file) throws IOException {}

  /** Takes the header of the first. */
  default void header(byte[] row) throws IOException {}

  /** Sees each batch before any of its rows is selected. */
  void offer(RowBatch batch) throws IOException;

  /** Takes a row, after a further cell if {@code first} is not empty. */
  void print(String first, byte[] row, int offset, int length) throws IOException;

  /** Returns where text goes, or null if there is none. */
  @Nullable Destination text();

  /** Makes the files appear. */
  void commit() throws IOException;

  /** Lets whoever reads stdout see the rows so far. */
  default void flush() throws IOException {
    Destination text = text();
    if (text != null) {
      text.flush();
    }
  }

  default void commitCount(long count) throws IOException {
    Objects.requireNonNull(text()).out().write((count + "\n").getBytes(UTF_8));
    commit();
  }
}
