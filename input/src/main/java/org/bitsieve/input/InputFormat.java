package org.bitsieve.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says where the keys lie in the input: in whole lines, in columns or in JSON. Immutable. */
public final class InputFormat {
  /** One key a line, in UTF-8. */
  public static final InputFormat LINES = builder().build();

  final List<Column> columns;
  final boolean header;
  final @Nullable Dialect dialect;
  final @Nullable String jsonField;
  final Charset encoding;
  final boolean raw;
  final boolean keepBlankLines;
  final boolean orList;
  private final byte @Nullable [] comment;

  private InputFormat(Builder builder) {
    List<Column> parsed = new ArrayList<>();
    for (String column : builder.columns) {
      parsed.add(Column.parse(column));
    }
    columns = List.copyOf(parsed);
    header = builder.header;
    dialect = builder.delimiter == null ? null : Dialect.parse(builder.delimiter);
    comment = builder.comment == null ? null : builder.comment.getBytes(UTF_8);
    jsonField = builder.jsonField;
    encoding = builder.encoding;
    raw = builder.raw;
    keepBlankLines = builder.keepBlankLines;
    orList = builder.orList && (jsonField != null || !columns.isEmpty());
  }

  /** Returns a builder that starts from {@link #LINES}. */
  public static Builder builder() {
    return new Builder();
  }

  /** Tells whether the text from {@code from} to {@code to} is blanks and then a comment. */
  boolean isComment(byte[] data, int from, int to) {
    return comment != null && Bytes.startsWith(data, Bytes.skipBlanks(data, from, to), to, comment);
  }

  /** Collects the options of an {@link InputFormat}. */
  public static final class Builder {
    private List<String> columns = List.of();
    private boolean header;
    private @Nullable String delimiter;
    private @Nullable String comment;
    private @Nullable String jsonField;
    private Charset encoding = UTF_8;
    private boolean raw;
    private boolean keepBlankLines;
    private boolean orList;

    private Builder() {}

    /**
     * Takes the key from these columns, each a name or a number from 1. Several make a compound
     * key; none means whole lines.
     */
    public Builder columns(List<String> columns) {
      this.columns = List.copyOf(columns);
      return this;
    }

    /** Says that the table has a header row. A column given by name implies one. */
    public Builder header(boolean header) {
      this.header = header;
      return this;
    }

    /**
     * Sets what parts the columns: one character, {@code \t}, {@code tab} or {@code whitespace}.
     * With null, the first rows settle it.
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

    /** Reads JSON Lines, with the key at this JSON Pointer. With null, the input is not JSON. */
    public Builder jsonField(@Nullable String pointer) {
      this.jsonField = pointer;
      return this;
    }

    /** Sets the charset of sources that have no byte-order mark. Null means UTF-8. */
    public Builder encoding(@Nullable Charset encoding) {
      this.encoding = encoding == null ? UTF_8 : encoding;
      return this;
    }

    /**
     * Takes bytes that are not UTF-8 as they are. Compression, a byte-order mark and {@link
     * #encoding} still apply.
     */
    public Builder raw(boolean raw) {
      this.raw = raw;
      return this;
    }

    /** Hands over a blank line as the empty key. Has no effect on tables or JSON Lines. */
    public Builder keepBlankLines(boolean keepBlankLines) {
      this.keepBlankLines = keepBlankLines;
      return this;
    }

    /**
     * Reads a source as whole lines when it is plainly not what the columns or the JSON field
     * describe: it does not begin as JSON, or it lacks the header and most of its first 100 lines
     * have no separator.
     */
    public Builder orList(boolean orList) {
      this.orList = orList;
      return this;
    }

    /**
     * Returns the format.
     *
     * @throws IllegalArgumentException if an option is malformed or conflicts with another; the
     *     message names them by their command-line flags
     */
    public InputFormat build() {
      boolean table = !columns.isEmpty();
      refuse(table && jsonField != null, "--column and --json-field do not go together; give one");
      refuse(header && !table, "--header needs --column; add --column 1 for the first column");
      refuse(
          delimiter != null && !table,
          "--delimiter needs --column; add --column 1 for the first column");
      refuse(
          comment != null && comment.isBlank(),
          "--comment needs the text that starts a comment, such as '#'");
      refuse(
          comment != null && comment.equals(delimiter),
          "--comment and --delimiter are the same; change one");
      refuse(
          jsonField != null && !jsonField.startsWith("/"),
          "--json-field takes a JSON Pointer, which starts with a slash, such as /user/id");
      return new InputFormat(this);
    }

    private static void refuse(boolean wrong, String message) {
      if (wrong) {
        throw new IllegalArgumentException(message);
      }
    }
  }
}
