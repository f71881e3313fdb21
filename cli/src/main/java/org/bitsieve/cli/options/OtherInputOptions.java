package org.bitsieve.cli.options;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.input.Compression;
import org.bitsieve.input.InputFormat;
import org.bitsieve.key.KeyHasher;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that give a set command's later inputs a format of their own. */
public final class OtherInputOptions {
  @Option(
      names = "--other-column",
      paramLabel = "NAME|N",
      description =
          "The key's column in the later inputs, or 0 for whole lines (default: A's column, or whole lines in a plain list).")
  public List<String> columns = new ArrayList<>();

  @Option(
      names = "--other-json-field",
      paramLabel = "POINTER",
      description = "The key's field in the later inputs, if they are JSON Lines.")
  List<String> jsonFields = new ArrayList<>();

  @Option(
      names = "--other-delimiter",
      paramLabel = "CHAR",
      description = "What separates the columns of the later inputs.")
  @Nullable String delimiter;

  @Option(
      names = "--other-header-line",
      paramLabel = "N",
      description = "The line of the later inputs' header, or 0 if they have none.")
  @Nullable Integer headerLine;

  @Option(
      names = "--other-encoding",
      paramLabel = "NAME",
      description = "The later inputs' charset (default: UTF-8).")
  @Nullable Charset encoding;

  @Option(
      names = "--other-sheet",
      paramLabel = "NAME|N",
      description = "The later inputs' sheet, or all (default: the same as A's).")
  @Nullable String sheet;

  @Option(
      names = "--other-member",
      paramLabel = "PATTERN",
      description = "The files to read of later zips (default: the same as A's).")
  List<String> members = new ArrayList<>();

  public boolean areGiven() {
    return !columns.isEmpty() || !jsonFields.isEmpty() || delimiter != null || headerLine != null;
  }

  /**
   * When only the other inputs have columns, {@code --header} is theirs, unless A is named as a
   * table.
   */
  public void settle(InputOptions first, String name) {
    boolean isTable =
        (first.header || first.headerLine > 0)
            && Compression.endingOf(name).matches("[ct]sv|xlsx|parquet");
    first.isList = first.columns.isEmpty() && !columns.isEmpty() && !isTable;
  }

  /** Returns how many columns or fields they were given for their key; or 0. */
  public int keyParts() {
    return columns.size() + jsonFields.size();
  }

  public InputFormat.Builder format(InputOptions first, KeyHasher keyOptions) {
    int parts = keyParts();
    if (parts > 0 && !first.takesWholeRows() && !first.any && parts != first.keyParts()) {
      throw new IllegalArgumentException(
          "give --other-column or --other-json-field once for each part of A's key, or no key can match");
    }
    List<String> table = parts > 0 ? columns : first.columns;
    // Column 0 is the whole line, as in awk.
    boolean wholeLines = columns.equals(List.of("0"));
    boolean wholeRows = parts == 0 && first.takesWholeRows();
    boolean isList = (table.isEmpty() && !wholeRows) || wholeLines;
    if (isList && (delimiter != null || headerLine != null)) {
      throw new IllegalArgumentException(
          "--other-delimiter and --other-header-line need --other-column");
    }
    // A plain line is never a compound key.
    InputFormat.Builder format =
        first
            .list(keyOptions)
            .encoding(encoding)
            .members(members.isEmpty() ? first.members : members)
            .laterInput()
            .anyColumn(first.any)
            .sheet(sheet != null ? sheet : first.sheet)
            .optionNames(OtherInputOptions::flag)
            .orList(!areGiven() && first.keyParts() == 1 && !wholeRows);
    if (isList) {
      return format.jsonFields(parts > 0 ? jsonFields : first.jsonFields);
    }
    boolean byNumber =
        !columns.isEmpty() && columns.stream().allMatch(c -> c.matches("[1-9]\\d*-?"));
    if (byNumber && first.header && !first.isList && headerLine == null) {
      throw new IllegalArgumentException(
          "--header may or may not be meant for the inputs after A; give --other-header-line 1 if they have a header, or 0 if not");
    }
    return format
        .columns(table)
        .wholeRows(wholeRows)
        .header((first.header || wholeRows) && headerLine == null)
        .headerLine(headerLine != null ? headerLine : first.isList ? first.headerLine : 0)
        .delimiter(delimiter != null ? delimiter : first.delimiter);
  }

  public static String flag(String option) {
    return InputOptions.flag(option)
        .replaceAll(
            "--(column|delimiter|encoding|header-line|json-field|member|sheet)", "--other-$1");
  }

  /** The same, with the flags that choose no key: a charset, a sheet or the files of a zip. */
  public boolean isAnyGiven() {
    return areGiven() || encoding != null || sheet != null || !members.isEmpty();
  }
}
