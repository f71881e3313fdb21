package org.bitsieve.cli.console;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.bitsieve.input.Compression;
import org.bitsieve.input.FileContent;
import org.bitsieve.spi.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * Where a command's lines go: stdout, or a file that appears whole on {@link #commit} or not at
 * all.
 *
 * @param path what {@code -o} names, or null for stdout
 */
public record Destination(
    LineWriter out, @Nullable OutputFile file, @Nullable Pipe pipe, @Nullable Path path)
    implements Closeable {
  private static final Pattern NOT_TEXT =
      Pattern.compile("(?is).*\\.(sieve|xls[xmb]?|ods|parquet|zip|7z|rar|lz4|tar|tar\\.\\w+|tgz)");

  public static boolean isStdout(@Nullable Path path) {
    return path == null || path.toString().equals("-");
  }

  /** Opens a place for text. */
  public static Destination open(Console console, @Nullable Path path) throws IOException {
    return open(console, path, FileContent.TEXT);
  }

  public static Destination open(Console console, @Nullable Path path, FileContent content)
      throws IOException {
    if (path == null || isStdout(path)) {
      return new Destination(console.out(), null, console.outPipe(), null);
    }
    OldFile.require(path, content, FileContent.TEXT);
    boolean isText = content != FileContent.PLAIN_WORKBOOK && content != FileContent.PARQUET;
    if (isText && NOT_TEXT.matcher(path.toString()).matches()) {
      throw new IllegalArgumentException(
          "-o "
              + path
              + " names a kind of file that is not text, but text is what this writes; use .txt or .csv");
    }
    OutputFile file = OutputFile.begin(path);
    try {
      return new Destination(
          new LineWriter(Compression.compress(file.output(), path.toString())),
          file,
          Pipe.open(path),
          path);
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  public boolean isStdout() {
    return file == null;
  }

  /** Tells whether a line is delivered once it is flushed: to a terminal, or a redirect's file. */
  public boolean isDirect() {
    return isStdout() && pipe == null;
  }

  /**
   * Waits, after {@link #commit}, until a pipe's reader has taken all the lines.
   *
   * @throws Console.ClosedPipeException if it has gone
   */
  public void awaitReader() throws IOException {
    if (pipe != null) {
      pipe.awaitReader();
    }
  }

  /** Lets whoever reads stdout see the lines so far. */
  public void flush() throws IOException {
    if (file == null) {
      out.flush();
    }
  }

  public void commit() throws IOException {
    if (file == null) {
      out.flush();
    } else {
      out.close();
      file.commit();
    }
  }

  @Override
  public void close() throws IOException {
    try (pipe) {
      if (file != null) {
        file.close();
      }
    }
  }
}
