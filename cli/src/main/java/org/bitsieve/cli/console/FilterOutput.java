package org.bitsieve.cli.console;

import java.io.IOException;
import java.nio.file.Path;
import org.bitsieve.input.FileContent;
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
    OldFile.require(path, FileContent.FILTER);
    return OutputFile.begin(path);
  }
}
