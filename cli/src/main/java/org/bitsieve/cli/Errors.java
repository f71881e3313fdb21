package org.bitsieve.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.InvalidFileException;
import org.bitsieve.store.internal.Container;
import org.bitsieve.store.internal.IoErrors;
import picocli.CommandLine.ParameterException;

/** Turns what was thrown into the line that the user reads. */
final class Errors {
  private Errors() {}

  static String describe(Throwable thrown) {
    if (thrown instanceof ParameterException e) {
      String command = e.getCommandLine().getCommandSpec().qualifiedName();
      return e.getMessage() + "; see " + command + " --help";
    }
    if (thrown instanceof UncheckedIOException e && e.getCause() != null) {
      return describe(e.getCause());
    }
    if (thrown instanceof FileSystemException e) {
      return e.getFile() + ": " + IoErrors.reason(e);
    }
    if (thrown instanceof InvalidFileException
        && String.valueOf(thrown.getMessage()).endsWith(Container.FOREIGN)) {
      return thrown.getMessage()
          + "; for a filter of Guava, Spark or Bitcoin, query and info take --format";
    }
    if (thrown instanceof InternalError) {
      return "a file could not be read; was it cut short or overwritten while in use? ("
          + thrown
          + ")";
    }
    if (thrown instanceof OutOfMemoryError) {
      return "out of memory; change --memory, or give Java a larger heap with JAVA_OPTS=-Xmx...";
    }
    boolean expected =
        thrown instanceof IOException
            || thrown instanceof IllegalArgumentException
            || thrown instanceof IllegalStateException
            || thrown instanceof FilterUnavailableException;
    String message = thrown.getMessage();
    return expected && message != null ? message : "unexpected failure: " + thrown;
  }
}
