package org.bitsieve.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.bitsieve.store.internal.AtomicFile;
import org.bitsieve.store.internal.Container;

/** The file that a command's {@code -o} names for a filter. */
final class FilterOutput {
  private FilterOutput() {}

  /** Claims the file. One that holds something else is kept: a filter cannot give its keys back. */
  static AtomicFile begin(Console console, Path path) throws IOException {
    if (path.toString().equals("-")) {
      if (console.outIsTerminal()) {
        throw new IllegalArgumentException("a filter is binary; name a file with -o");
      }
      return AtomicFile.begin(Path.of("/dev/stdout"));
    }
    if (Files.isRegularFile(path) && Files.size(path) > 0 && !Container.isContainer(path)) {
      throw new IllegalArgumentException(
          "-o "
              + path
              + " would replace a file that is not a filter; delete it first, or choose another name");
    }
    return AtomicFile.begin(path);
  }
}
