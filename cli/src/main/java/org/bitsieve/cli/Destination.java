package org.bitsieve.cli;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import org.bitsieve.input.Compression;
import org.bitsieve.store.internal.AtomicFile;
import org.jspecify.annotations.Nullable;

/**
 * Where a command's lines go: stdout, or a file that appears whole on {@link #commit} or not at
 * all.
 */
final class Destination implements Closeable {
  static final String DESCRIPTION =
      "Write to this file, which may be an input; .gz, .zst, .bz2 and .xz are compressed.";

  private final LineWriter out;
  private final @Nullable AtomicFile file;

  private Destination(LineWriter out, @Nullable AtomicFile file) {
    this.out = out;
    this.file = file;
  }

  static Destination open(Console console, @Nullable Path path) throws IOException {
    if (path == null || path.toString().equals("-")) {
      return new Destination(console.out(), null);
    }
    AtomicFile file = AtomicFile.begin(path);
    try {
      return new Destination(
          new LineWriter(Compression.compress(file.output(), path.toString())), file);
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  LineWriter out() {
    return out;
  }

  boolean isStdout() {
    return file == null;
  }

  /** Lets whoever reads stdout see the lines so far. */
  void deliver() throws IOException {
    if (file == null) {
      out.flush();
    }
  }

  void commit() throws IOException {
    if (file == null) {
      out.flush();
    } else {
      out.close();
      file.commit();
    }
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
