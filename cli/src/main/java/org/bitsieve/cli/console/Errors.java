package org.bitsieve.cli.console;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.UnmappableCharacterException;
import java.nio.file.FileSystemException;
import java.util.Comparator;
import java.util.Locale;
import java.util.function.ToIntFunction;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.bitsieve.spi.Disk;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.InvalidFileException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns what was thrown into the line that the user reads. */
public final class Errors {
  private Errors() {}

  public static String describe(Throwable thrown) {
    if (thrown instanceof ParameterException e) {
      String command = e.getCommandLine().getCommandSpec().qualifiedName();
      String problem =
          e instanceof UnmatchedArgumentException unknown ? unmatched(unknown) : e.getMessage();
      return problem + "; see " + command + " --help";
    }
    if (thrown instanceof UncheckedIOException e && e.getCause() != null) {
      return describe(e.getCause());
    }
    if (thrown instanceof FileSystemException e) {
      return e.getFile() + ": " + Disk.reason(e);
    }
    if (thrown instanceof InvalidFileException.NotBitsieve) {
      return thrown.getMessage()
          + "; for a filter of Guava, Spark or Bitcoin, query and info take --format";
    }
    if (thrown instanceof UnmappableCharacterException) {
      return "a row has a character that the charset of the replaced file lacks; give -o another name";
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

  private static String unmatched(UnmatchedArgumentException e) {
    CommandSpec spec = e.getCommandLine().getCommandSpec();
    String typed = e.getUnmatched().get(0).split("=", 2)[0];
    boolean isFlag = typed.startsWith("-");
    if (!isFlag && spec.subcommands().isEmpty()) {
      return String.valueOf(e.getMessage());
    }
    ToIntFunction<String> edits =
        name ->
            LevenshteinDistance.getDefaultInstance().apply(typed.toLowerCase(Locale.ROOT), name);
    return (isFlag ? "unknown flag " : "unknown command ")
        + typed
        + (isFlag ? spec.optionsMap().keySet() : spec.subcommands().keySet())
            .stream()
                .filter(
                    name ->
                        name.length() > 2
                            && (edits.applyAsInt(name) <= 2 || name.startsWith(typed)))
                .min(Comparator.comparingInt(edits))
                .map(name -> " (did you mean " + name + "?)")
                .orElse("");
  }
}
