package org.bitsieve.cli.console;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.bitsieve.input.FileContent;
import org.jspecify.annotations.Nullable;

/**
 * Protects the file that {@code -o} names. It is replaced only by the same kind of content, and an
 * input only by all that it held, but for the rows that the command is asked to drop.
 */
public final class OldFile {
  private OldFile() {}

  /** Refuses a file that is not empty, and holds none of these kinds of content. */
  static void require(Path output, FileContent... allowed) throws IOException {
    if (!Files.isRegularFile(output) || Files.size(output) == 0) {
      return;
    }
    FileContent old = FileContent.of(output);
    if (!List.of(allowed).contains(old)) {
      throw new IllegalArgumentException(
          "-o "
              + output
              + " would replace "
              + (allowed[0] == FileContent.FILTER ? "a file that is not a filter" : describe(old))
              + "; choose another name, or delete it first if it is not needed");
    }
  }

  private static String describe(FileContent old) {
    return switch (old) {
      case TEXT -> "text";
      case FILTER -> "a filter";
      case PARQUET -> "a Parquet file";
      case ZIP -> "a zip archive";
      case WORKBOOK -> "a workbook, and lose its other sheets, formulas and formats";
      case PLAIN_WORKBOOK -> "a workbook";
      case ROARING -> "a Roaring file";
      case OTHER -> "a file that is not text, or is damaged";
    };
  }

  /** Tells whether the output replaces this input, by whatever name or link. */
  public static boolean is(@Nullable Path output, String input) throws IOException {
    Path file = Path.of(input.equals("-") ? "/dev/fd/0" : input);
    return output != null
        && !output.toString().equals("-")
        && Files.isRegularFile(output)
        && Files.exists(file)
        && Files.isSameFile(output, file);
  }

  /** Refuses an output that is one of these inputs, since it would lack a part of that input. */
  public static void protect(@Nullable Path output, List<String> inputs, String part)
      throws IOException {
    for (String input : inputs) {
      if (is(output, input)) {
        throw loses(output, part);
      }
    }
  }

  /** Returns the error for an output that is an input, and would lack a part of it. */
  public static IllegalArgumentException loses(@Nullable Path output, String part) {
    return new IllegalArgumentException(
        "-o " + output + " is an input, and would lose " + part + "; choose another name");
  }
}
