package org.bitsieve.cli.console;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.bitsieve.spi.Disk;
import org.bitsieve.spi.OutputFile;

/** The file that a command's {@code -o} names for a filter. */
public final class FilterOutput {
  private FilterOutput() {}

  /**
   * Locks the file. Refuses to replace one that is not a filter, as it may be the only list of
   * keys.
   */
  public static OutputFile begin(Console console, Path path) throws IOException {
    if (path.toString().equals("-")) {
      if (console.outIsTerminal()) {
        throw new IllegalArgumentException("a filter is binary; name a file with -o");
      }
      return OutputFile.begin(Path.of("/dev/stdout"));
    }
    if (Files.isRegularFile(path) && Files.size(path) > 0 && !Disk.isFilter(path)) {
      throw new IllegalArgumentException(
          "-o "
              + path
              + " would replace a file that is not a filter; delete it first, or choose another name");
    }
    return OutputFile.begin(path);
  }
}
