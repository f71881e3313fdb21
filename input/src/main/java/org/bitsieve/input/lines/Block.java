package org.bitsieve.input.lines;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.batch.RowBatch;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.Key;
import org.jspecify.annotations.Nullable;

/** A reusable buffer of whole lines, and the rows and keys found in it. */
public final class Block extends RowBatch {
  /** The longest row of a table, and the longest key that is put together from parts. */
  public static final int MAX_ROW = 16 << 20;

  static final int SIZE = 256 << 10;

  /** Space kept after the bytes read: for a last line feed, and for a word loaded across it. */
  private static final int SLACK = 2 * Long.BYTES;

  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

  public byte[] data = new byte[SIZE + SLACK];

  /** Where the rows start; what comes before is a table's header, titles and comments. */
  public int start;

  /** Just past the last line feed. */
  public int end;

  /** Just past the last byte read. What lies past {@link #end} goes to the next block. */
  int filled;

  /** The number of lines, if the parser has counted them; otherwise -1. */
  public int lines = -1;

  TextFormat.@Nullable Parser parser;

  private final Options options;
  private final byte @Nullable [] comment;
  private final ByteSlices rows = new ByteSlices(data);

  /** The bytes from the last row that was checked up to here are UTF-8. */
  private int checkedTo;

  private final CharBuffer discarded = CharBuffer.allocate(1024);
  private char[] chars = {};
  private boolean keysAreRows;

  Block(Options options) {
    this.options = options;
    comment = options.comment() == null ? null : options.comment().getBytes(UTF_8);
  }

  @Override
  public void clear() {
    super.clear();
    if (capacity() > SIZE) {
      data = new byte[SIZE + SLACK];
      chars = new char[0];
      keys.reset(new byte[0]);
    }
    start = 0;
    end = 0;
    lines = -1;
    checkedTo = 0;
    keysAreRows = false;
    keys.clear();
  }

  int capacity() {
    return data.length - SLACK;
  }

  void grow(int capacity) {
    data = Arrays.copyOf(data, capacity + SLACK);
  }

  /** Returns an array of at least this length, which the parser may use as it likes. */
  public char[] chars(int length) {
    chars = length > chars.length ? new char[Math.max(length, SIZE)] : chars;
    return chars;
  }

  @Override
  public void parse() throws IOException {
    rows.reset(data);
    Objects.requireNonNull(parser).parse(this);
  }

  @Override
  public ByteSlices rows() {
    return keysAreRows ? keys() : rows;
  }

  @Override
  public ByteSlices keys() {
    return keys.size() > 0 ? keys : rows;
  }

  @Override
  public long lineCount() {
    return lines >= 0 ? lines : lineAt(end) - 1;
  }

  @Override
  public long lineOf(int row) {
    return lineAt(rows.offset(row));
  }

  /** Returns the number of the line that holds an offset, from 1. */
  public long lineAt(int offset) {
    return 1L + Bytes.count(data, 0, offset, options.terminator());
  }

  /** Returns where the line that holds an offset has its line feed. */
  public int lineFeed(int offset) {
    return Bytes.indexOf(data, offset, end, (byte) '\n');
  }

  /** Returns where that line's text ends. */
  public int lineEnd(int offset) {
    return Bytes.stripEnd(data, offset, lineFeed(offset), '\r');
  }

  /** Returns where a line's text starts. Files that were joined by {@code cat} keep their marks. */
  public int afterMark(int line) {
    return data[line] < 0 && Bytes.startsWith(data, line, end, BYTE_ORDER_MARK) ? line + 3 : line;
  }

  /** Tells whether this text is blanks and then a comment. */
  public boolean isComment(int from, int to) {
    return comment != null && Bytes.startsWith(data, Bytes.skipBlanks(data, from, to), to, comment);
  }

  /** Tells whether this text is neither blank nor a comment. */
  public boolean hasContent(int from, int to) {
    return Bytes.skipBlanks(data, from, to) < to && !isComment(from, to);
  }

  /** Adds a row whose key is made of these fields. If one of them is blank, it has no key. */
  public void add(int from, int to, ByteSlices fields, int[] chosen) {
    boolean blank = false;
    for (int field : chosen) {
      blank |= isBlank(fields, field);
    }
    if (blank) {
      rowsWithoutKey++;
      if (!options.keepsRowsWithoutKey()) {
        return;
      }
      keys.appendSpace(0);
    } else if (chosen.length == 1) {
      keys.append(fields.data(), fields.offset(chosen[0]), fields.length(chosen[0]));
    } else {
      byte[] key = Key.of(Arrays.stream(chosen).mapToObj(fields::copy).toArray());
      keys.append(key, 0, key.length);
    }
    rows.add(from, to - from);
  }

  /** Adds each cell that is not blank as a key, which is also its row. */
  public void addEachAsItsOwnRow(int from, ByteSlices cells) {
    keysAreRows = true;
    for (int cell = 0; cell < cells.size(); cell++) {
      if (!isBlank(cells, cell)) {
        // This row only marks the line.
        add(from, from, cells, new int[] {cell});
      }
    }
  }

  private boolean isBlank(ByteSlices fields, int field) {
    int offset = fields.offset(field);
    int length = fields.length(field);
    return Bytes.skipBlanks(fields.data(), offset, offset + length) == offset + length
        || options.isEmpty(fields.data(), offset, length);
  }

  /** Tells whether a row may be used, and {@link #reject}s it if it is not UTF-8. */
  public boolean isText(int from, int to) throws BadInput {
    if (options.requiresUtf8() && to > checkedTo) {
      ByteBuffer rest = ByteBuffer.wrap(data, from, end - from);
      CharsetDecoder decoder = UTF_8.newDecoder();
      while (decoder.decode(rest, discarded.clear(), true).isOverflow()) {
        // Only where it stops is of interest.
      }
      checkedTo = rest.position();
      if (to > checkedTo) {
        reject(
            from,
            "the text is not UTF-8; name its charset with {encoding} (such as windows-1252 or GBK), or take the bytes as they are with {raw}");
        return false;
      }
    }
    return true;
  }

  /** Fails on a bad row, or counts it if such rows are skipped. */
  public void reject(int offset, String problem, Object... values) throws BadInput {
    if (!options.skipsBadRows()) {
      throw error(offset, problem + "; {skipBad} leaves such rows out", values);
    }
    badRows++;
  }

  /** Returns an error about the line that holds an offset. */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
  public BadInput error(int offset, String problem, Object... values) {
    return new BadInput(
        lineAt(offset), String.format(Locale.ROOT, options.named(problem), values), null);
  }

  /** Returns the start of a line, in quotes, for a message. */
  public String quote(int from) {
    int length = lineEnd(from) - from;
    String start = new String(data, from, Math.min(length, 300), UTF_8);
    return '"' + start + (length > 300 ? "...\"" : "\"");
  }
}
