package org.bitsieve.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.bitsieve.input.batch.Column;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.lines.JsonLines;
import org.bitsieve.input.lines.PlainLines;
import org.bitsieve.input.lines.TextFormat;
import org.bitsieve.input.table.TableFormat;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/** Says where the keys are in the input: in whole lines, in columns or in JSON. Immutable. */
public final class InputFormat {
  /** One key per line, in UTF-8. */
  public static final InputFormat LINES = builder().build();

  final Options options;
  final boolean anyOrder;
  final boolean forWorkbook;
  final @Nullable ParquetCopy copy;
  final @Nullable String sheet;
  final List<String> members;
  final CheckedBatch.Checks checks;
  final TextFormats texts;

  private InputFormat(Builder from, Options options) {
    this.options = options;
    TextFormat text = from.format(options);
    anyOrder = from.anyOrder;
    forWorkbook = from.forWorkbook;
    copy = from.copy;
    sheet = from.sheet;
    members = from.members;
    checks =
        new CheckedBatch.Checks(
            options,
            from.columns.size() + from.jsonFields.size() > 1
                || (options.wholeRows() && !from.rowsAreKeys),
            from.nulls.stream().map(each -> each.getBytes(UTF_8)).toList(),
            from.anyColumn,
            from.anyColumn && !from.keepsRowsWhole);
    TextFormat ofSheets =
        from.nulSeparated || !from.jsonFields.isEmpty()
            ? null
            : options.readsCells()
                ? new TableFormat(options, ",", from.header, from.headerLine)
                : text;
    texts = new TextFormats(options, text, ofSheets, forWorkbook);
  }

  /** Returns a builder that starts from {@link #LINES}. */
  public static Builder builder() {
    return new Builder();
  }

  /** Collects the options of an {@link InputFormat}. */
  public static final class Builder {
    private List<String> columns = List.of();
    private boolean header;
    private @Nullable String delimiter;
    private @Nullable String comment;
    private int headerLine;
    private List<String> jsonFields = List.of();
    private Charset encoding = UTF_8;
    private boolean raw;
    private boolean anyBytes;
    private boolean nulSeparated;
    private KeyHasher keyOptions = KeyHasher.DEFAULT;
    private boolean keepRowsWithoutKey;
    private boolean skipBad;
    private UnaryOperator<String> optionNames = name -> name;
    private boolean orList;
    private @Nullable String sheet;
    private List<String> members = List.of();
    private List<String> nulls = List.of();
    private boolean anyColumn;
    private boolean keepsRowsWhole;
    private boolean rowsAreKeys;
    private boolean wholeRows;
    private boolean isLaterInput;
    private boolean forWorkbook;
    private @Nullable ParquetCopy copy;
    private boolean anyOrder;
    private boolean mayDropRepeats;
    private Path tempDir = Workspace.defaults().tempDir();

    private Builder() {}

    /**
     * Takes the key from these columns. Each is a name, or a number that counts from 1. Several
     * columns make a compound key, and an empty list means whole lines. With {@code 2-}, each cell
     * from the second on is a key of its own.
     */
    public Builder columns(List<String> columns) {
      this.columns = List.copyOf(columns);
      return this;
    }

    /**
     * Says that the table has a header row. A column given by name implies one. With no columns,
     * the key is all the cells of a row.
     */
    public Builder header(boolean header) {
      this.header = header;
      return this;
    }

    /** Says on which line the header is, if it cannot be found; 0 means to search. */
    public Builder headerLine(int line) {
      this.headerLine = line;
      return this;
    }

    /**
     * Sets what separates the columns: one character, {@code \t}, {@code tab} or {@code
     * whitespace}. With null, it is found from the header or the first row.
     */
    public Builder delimiter(@Nullable String delimiter) {
      this.delimiter = delimiter;
      return this;
    }

    /** Skips lines that start with this text, after any blanks. With null, none are skipped. */
    public Builder comment(@Nullable String comment) {
      this.comment = comment;
      return this;
    }

    /** Reads JSON Lines, with the key at these JSON Pointers. Several make a compound key. */
    public Builder jsonFields(List<String> pointers) {
      this.jsonFields = List.copyOf(pointers);
      return this;
    }

    /** Sets the charset of sources that have no byte-order mark. Null means UTF-8. */
    public Builder encoding(@Nullable Charset encoding) {
      this.encoding = encoding == null ? UTF_8 : encoding;
      return this;
    }

    /** Accepts any bytes, UTF-8 or not. A byte-order mark or {@link #encoding} still applies. */
    public Builder raw(boolean raw) {
      this.raw = raw;
      return this;
    }

    /** Takes bytes that are not UTF-8 but, unlike {@link #raw}, still refuses what is not text. */
    public Builder anyBytes(boolean anyBytes) {
      this.anyBytes = anyBytes;
      return this;
    }

    /** Ends each key at a NUL, and not at a line end. */
    public Builder nulSeparated(boolean nulSeparated) {
      this.nulSeparated = nulSeparated;
      return this;
    }

    /**
     * Sets the options by which keys will be compared. A key that is empty after trimming then
     * counts as missing.
     */
    public Builder keyOptions(KeyHasher keyOptions) {
      this.keyOptions = keyOptions;
      return this;
    }

    /** Also passes on empty lines, and rows whose key is blank. Their key is empty. */
    public Builder keepRowsWithoutKey(boolean keep) {
      this.keepRowsWithoutKey = keep;
      return this;
    }

    /**
     * Counts and leaves out a row that is malformed, lacks the key or has one of another type,
     * instead of failing.
     */
    public Builder skipBad(boolean skipBad) {
      this.skipBad = skipBad;
      return this;
    }

    /**
     * Reads a source that lacks the header, or does not begin as JSON, as a plain list. Any line in
     * it that looks like a row or a record is then an error.
     */
    public Builder orList(boolean orList) {
      this.orList = orList;
      return this;
    }

    /**
     * Names a workbook's sheet, gives its number from 1, or is {@code all}. Null means the first
     * that is not hidden.
     */
    public Builder sheet(@Nullable String sheet) {
      this.sheet = sheet;
      return this;
    }

    /**
     * Reads only those files of a zip archive whose path or name matches one of these patterns, in
     * which {@code *} is any text and {@code ?} any character. An empty list means all.
     */
    public Builder members(List<String> patterns) {
      this.members = List.copyOf(patterns);
      return this;
    }

    /** Takes a cell, a field or a line that is exactly one of these texts for a blank one. */
    public Builder nulls(List<String> texts) {
      this.nulls = List.copyOf(texts);
      return this;
    }

    /**
     * Makes each of several columns or fields a key of its own, so that a row comes once for each.
     */
    public Builder anyColumn(boolean anyColumn) {
      this.anyColumn = anyColumn;
      return this;
    }

    /**
     * Under {@link #anyColumn}, lets a row come once, with its keys as the parts of a compound one.
     *
     * @hidden
     */
    public Builder keepRowsWhole() {
      keepsRowsWhole = true;
      return this;
    }

    /**
     * Makes the key of a whole row its text, and not its cells.
     *
     * @hidden
     */
    public Builder rowsAreKeys(boolean rowsAreKeys) {
      this.rowsAreKeys = rowsAreKeys;
      return this;
    }

    /**
     * Makes the key all the cells of a row, also with no header.
     *
     * @hidden
     */
    public Builder wholeRows(boolean wholeRows) {
      this.wholeRows = wholeRows;
      return this;
    }

    /**
     * Refuses to choose among a workbook's sheets.
     *
     * @hidden
     */
    public Builder laterInput() {
      this.isLaterInput = true;
      return this;
    }

    /**
     * Gives rows in the form that is written to a workbook.
     *
     * @hidden
     */
    public Builder forWorkbook() {
      this.forWorkbook = true;
      return this;
    }

    /**
     * Gives rows in the form that a copy keeps, and refuses all but Parquet files.
     *
     * @hidden
     */
    public Builder forCopy(ParquetCopy copy) {
      this.copy = copy;
      return this;
    }

    /**
     * Lets an exact index give its keys as they are stored, which saves the time to shuffle them.
     * It is for the commands that take every key: the first ones alone would crowd a filter.
     *
     * @hidden
     */
    public Builder anyOrder(boolean anyOrder) {
      this.anyOrder = anyOrder;
      return this;
    }

    /**
     * Lets a reader leave out repeats of a key where it knows of them for free, as in a Parquet
     * dictionary.
     *
     * @hidden
     */
    public Builder mayDropRepeats() {
      mayDropRepeats = true;
      return this;
    }

    /**
     * Sets the folder for a workbook's rows, for shuffling an exact index's keys, and for a copy of
     * a Parquet or zip file from a pipe.
     */
    public Builder tempDir(Path tempDir) {
      this.tempDir = tempDir;
      return this;
    }

    /**
     * Sets how error messages name an option. The function gets the name of this builder's method,
     * or {@code heap} for the size of Java's heap.
     */
    public Builder optionNames(UnaryOperator<String> names) {
      this.optionNames = names;
      return this;
    }

    /**
     * Returns the format.
     *
     * @throws IllegalArgumentException if an option is malformed or conflicts with another
     */
    public InputFormat build() {
      try {
        Options options =
            new Options(
                columns.stream().map(Column::parse).toList(),
                columns.isEmpty() && (wholeRows || header || headerLine > 0),
                rowsAreKeys,
                encoding,
                raw,
                !raw && !anyBytes,
                nulSeparated ? 0 : (byte) '\n',
                comment,
                keyOptions,
                keepRowsWithoutKey,
                skipBad,
                optionNames,
                orList,
                isLaterInput,
                mayDropRepeats && !skipBad,
                tempDir);
        return new InputFormat(this, options);
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            Options.named(String.valueOf(e.getMessage()), optionNames), e);
      }
    }

    private TextFormat format(Options options) {
      boolean table = options.readsCells();
      boolean json = !jsonFields.isEmpty();
      refuse(table && json, "{jsonFields} does not go with {columns} or {header}; give one");
      refuse(headerLine < 0, "{headerLine} counts from 1");
      refuse(
          nulSeparated && (table || json),
          "{nulSeparated} goes with plain keys, not {columns} or {jsonFields}");
      refuse(
          delimiter != null && !table,
          "{delimiter} needs {columns} or {header}; add {columns} 1 for the first column");
      refuse(comment != null && comment.isBlank(), "{comment} needs its text, such as '#'");
      refuse(
          comment != null && comment.equals(delimiter), "{comment} and {delimiter} are the same");
      refuse(
          !jsonFields.stream().allMatch(pointer -> pointer.startsWith("/")),
          "{jsonFields} takes a JSON Pointer, which starts with a slash, such as /user/id");
      return table
          ? new TableFormat(options, delimiter, header, headerLine)
          : json
              ? new JsonLines(options, jsonFields, anyColumn && skipBad)
              : new PlainLines(options);
    }

    private static void refuse(boolean wrong, String message) {
      if (wrong) {
        throw new IllegalArgumentException(message);
      }
    }
  }
}
