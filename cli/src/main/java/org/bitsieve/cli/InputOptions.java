package org.bitsieve.cli;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.input.InputFormat;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say where in a file the keys are. */
final class InputOptions {
  @Option(
      names = "--column",
      paramLabel = "NAME|N",
      description = "Take the key from this CSV or TSV column; repeat for a compound key.")
  List<String> columns = new ArrayList<>();

  @Option(names = "--header", description = "With --column N: the first row is a header.")
  boolean header;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "What separates columns: a character, tab or whitespace.")
  @Nullable String delimiter;

  @Option(names = "--comment", paramLabel = "TEXT", description = "Skip lines that start so.")
  @Nullable String comment;

  @Option(
      names = "--json-field",
      paramLabel = "POINTER",
      description = "Take the key from JSON Lines, such as /user/id.")
  @Nullable String jsonField;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      converter = Converters.Encoding.class,
      description = "The input's charset, when it is not UTF-8.")
  @Nullable Charset encoding;

  @Option(names = "--raw", description = "Take the bytes as they are, UTF-8 or not.")
  boolean raw;

  InputFormat.Builder format() {
    return InputFormat.builder()
        .columns(columns)
        .header(header)
        .delimiter(delimiter)
        .comment(comment)
        .jsonField(jsonField)
        .encoding(encoding)
        .raw(raw);
  }

  /** Returns the format of the inputs after the first. Column 0 is the whole line, as in awk. */
  InputFormat formatOfOthers(List<String> otherColumns) {
    if (otherColumns.isEmpty()) {
      // A plain line is never a compound key.
      return format().orList(columns.size() <= 1).build();
    }
    InputFormat.Builder format = format().jsonField(null);
    if (otherColumns.equals(List.of("0"))) {
      return format.columns(List.of()).header(false).delimiter(null).build();
    }
    if (otherColumns.size() != Math.max(1, columns.size())) {
      throw new IllegalArgumentException(
          "give --other-column as often as --column, or no key can match");
    }
    return format.columns(otherColumns).build();
  }

  /**
   * When only the other inputs have columns, {@code --header} and {@code --delimiter} are theirs.
   */
  InputFormat formatOfFirst(List<String> otherColumns) {
    boolean theirs = columns.isEmpty() && !otherColumns.isEmpty();
    return (theirs ? format().header(false).delimiter(null) : format()).build();
  }

  /** Tells whether files are to be read; keys given with {@code -k} alone are taken whole. */
  boolean readsFiles(List<String> keys, List<String> inputs) {
    boolean reads = keys.isEmpty() || !inputs.isEmpty();
    if (!reads && takesFields()) {
      throw new IllegalArgumentException(
          "-k takes a whole key, without --column or --json-field; give a row on standard input instead");
    }
    return reads;
  }

  boolean takesFields() {
    return !columns.isEmpty() || jsonField != null;
  }
}
