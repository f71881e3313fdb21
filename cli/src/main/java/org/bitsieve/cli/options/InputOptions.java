package org.bitsieve.cli.options;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.bitsieve.input.InputFormat;
import org.bitsieve.input.batch.Layout;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.key.KeyShape;
import org.bitsieve.spi.Threads;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say where in a file the keys are. */
public final class InputOptions {
  @Option(
      names = "--column",
      paramLabel = "NAME|N",
      description =
          "Take the key from this column of a table; repeat for a compound key. N- makes each cell from N on a key.")
  public List<String> columns = new ArrayList<>();

  @Option(
      names = "--any",
      description = "Each --column is a key of its own, and a row matches if any does.")
  public boolean any;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description = "This text, such as N/A, is no key; may be repeated.")
  List<String> nulls = new ArrayList<>();

  @Option(
      names = "--header",
      description = "The table has a header. With no --column, the key is the whole row's cells.")
  boolean header;

  @Option(
      names = "--no-header",
      description = "The first row of a .csv file or a sheet is a row like any other.")
  public boolean noHeader;

  /** Set when only the later inputs have columns. Any header is then theirs. */
  boolean isList;

  @Option(
      names = "--header-line",
      paramLabel = "N",
      description = "The number of the header's line, if it is not detected.")
  int headerLine;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "What separates columns: a character, tab or whitespace.")
  @Nullable String delimiter;

  @Option(
      names = "--sheet",
      paramLabel = "NAME|N",
      description = "A workbook's sheet, or all (default: the first that is not hidden).")
  @Nullable String sheet;

  @Option(
      names = "--member",
      paramLabel = "PATTERN",
      description = "Read only these files of a zip, such as '*.csv'; may be repeated.")
  List<String> members = new ArrayList<>();

  @Option(
      names = "--comment",
      paramLabel = "TEXT",
      description = "Skip lines that start with this text.")
  public @Nullable String comment;

  @Option(
      names = "--json-field",
      paramLabel = "POINTER",
      description = "Take the key from JSON Lines, such as /user/id; repeat for a compound key.")
  List<String> jsonFields = new ArrayList<>();

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "The input's charset, when it is not UTF-8.")
  @Nullable Charset encoding;

  @Option(names = "--raw", description = "Take the bytes as they are, UTF-8 or not.")
  boolean raw;

  @Option(
      names = {"-z", "--zero-terminated"},
      description = "Keys end in NUL, not in a line end; so does the output.")
  public boolean nulSeparated;

  @Option(
      names = "--skip-bad",
      description = "Count and leave out rows that are malformed or lack the key.")
  boolean skipBad;

  @Option(
      names = "--threads",
      paramLabel = "N",
      converter = Converters.Threads.class,
      description = "Use at most this many cores (default: all).")
  void setThreads(int threads) {
    Threads.limit(threads);
  }

  /** Returns the flag for an option of {@link InputFormat.Builder}. */
  static String flag(String option) {
    return switch (option) {
      case "columns" -> "--column";
      case "jsonFields" -> "--json-field";
      case "headerLine" -> "--header-line";
      case "members" -> "--member";
      case "skipBad" -> "--skip-bad";
      case "heap" -> "--memory (or -Xmx in JAVA_OPTS)";
      case "nulSeparated" -> "-z";
      default -> "--" + option;
    };
  }

  /** Returns the format of a plain list, with the options that all inputs share. */
  InputFormat.Builder list(KeyHasher keyOptions) {
    return InputFormat.builder()
        .optionNames(InputOptions::flag)
        .sheet(sheet)
        .members(members)
        .nulls(nulls)
        .comment(comment)
        .encoding(encoding)
        .raw(raw)
        .nulSeparated(nulSeparated)
        .skipBad(skipBad)
        .keyOptions(keyOptions);
  }

  public InputFormat.Builder format(KeyHasher keyOptions) {
    if (noHeader && (header || headerLine > 0)) {
      throw new IllegalArgumentException("--no-header does not go with --header or --header-line");
    }
    if (any && columns.size() + jsonFields.size() == 0) {
      throw new IllegalArgumentException("--any goes with --column or --json-field");
    } else if (keyOptions.type() != null && keyParts() > 1) {
      throw new IllegalArgumentException(
          "an address is one column; give one, or --any to take each as a key");
    }
    return isList
        ? list(keyOptions).jsonFields(jsonFields)
        : list(keyOptions)
            .columns(columns)
            .header(header)
            .headerLine(headerLine)
            .delimiter(delimiter)
            .anyColumn(any)
            .jsonFields(jsonFields);
  }

  /** Returns how many columns or fields make up a key. */
  public int keyParts() {
    return any ? 1 : Math.max(1, columns.size() + jsonFields.size());
  }

  /** Returns a text that differs if other keys would be taken from the same columns. */
  public String describeKeys() {
    return (any ? "any " : "") + (skipBad ? "skip-bad " : "") + nulls;
  }

  /** Tells whether a row has several keys, which come to a command that selects rows as one. */
  public boolean hasSeveralKeys() {
    return any && columns.size() + jsonFields.size() > 1;
  }

  /** Returns the shape of the keys that it reads from a file, or null if that is not known. */
  public @Nullable KeyShape shapeOf(Layout file) {
    if (file.stored != null) {
      return file.stored.shape();
    } else if (any || takesCells() || !takesFields()) {
      return new KeyShape(1);
    }
    List<String> names =
        file.header != null
            ? file.keyNames
            : Stream.concat(
                    columns.stream().map(number -> "column " + number),
                    jsonFields.stream().map(pointer -> pointer.substring(1)))
                .toList();
    return names.isEmpty() ? null : new KeyShape(names.size(), names);
  }

  /** Tells whether files are to be read; keys given with {@code -k} alone are taken whole. */
  public boolean readsFiles(List<String> keys, List<String> inputs) {
    boolean reads = keys.isEmpty() || !inputs.isEmpty();
    if (!reads && takesFields()) {
      throw new IllegalArgumentException(
          "-k takes a whole key, without --column, --header or --json-field; give a row on standard input instead");
    }
    return reads;
  }

  /** Tells whether each cell of a range of columns is a key, which is printed in place of a row. */
  public boolean takesCells() {
    return columns.stream().anyMatch(column -> column.strip().matches("[1-9]\\d*-"));
  }

  public boolean takesFields() {
    return takesTable() || !jsonFields.isEmpty();
  }

  public boolean takesTable() {
    return !columns.isEmpty() || takesWholeRows();
  }

  public boolean takesWholeRows() {
    return columns.isEmpty() && !isList && (header || headerLine > 0);
  }
}
