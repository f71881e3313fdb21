package org.bitsieve.spi;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.bitsieve.internal.disk.AtomicFile;

/** A file that is changed all at once and durably, or not at all, by one writer at a time. */
public final class OutputFile implements Closeable {
  final AtomicFile file;

  private OutputFile(AtomicFile file) {
    this.file = file;
  }

  /** Waits for the file's other writers, and starts a change. */
  public static OutputFile begin(Path path) throws IOException {
    return new OutputFile(AtomicFile.begin(path));
  }

  /** Sets a listener that is called when a file's lock takes more than two seconds to get. */
  public static void onLongWait(Consumer<Path> listener) {
    AtomicFile.onLongWait(listener);
  }

  /** Drops all changes that are not committed, as a program must before it is stopped. */
  public static void abandonAll() throws IOException {
    AtomicFile.abandonAll();
  }

  public OutputStream output() throws IOException {
    return file.output();
  }

  public boolean isOpen() {
    return file.isOpen();
  }

  public void commit() throws IOException {
    file.commit();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
