package org.bitsieve.input.lines;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Layout;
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

  private static final String NOT_UTF8 =
      "the text is not UTF-8; name its charset with {encoding} (such as windows-1252 or GBK), or take the bytes as they are with {raw}";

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
  private final ByteSlices skipped = new ByteSlices();

  // The last offset whose line was asked for, and the line feeds before it.
  private int countedTo;
  private int counted;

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
    countedTo = 0;
    counted = 0;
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
    skipped.reset(data);
    Objects.requireNonNull(parser).parse(this);
  }

  @Override
  public ByteSlices rows() {
    return keysAreRows ? keys() : rows;
  }

  @Override
  public ByteSlices allRows() {
    if (skipped.size() == 0 || keysAreRows) {
      return rows();
    }
    ByteSlices all = new ByteSlices(data);
    Stream.of(rows, skipped)
        .flatMap(
            some ->
                IntStream.range(0, some.size())
                    .mapToObj(i -> new int[] {some.offset(i), some.length(i)}))
        .sorted(Comparator.comparingInt(row -> row[0]))
        .forEach(row -> all.add(row[0], row[1]));
    return all;
  }

  /** Returns the cells of the row that starts at an offset, as text. */
  public List<String> cells(int from, int to) {
    return Objects.requireNonNull(parser).cells(this, from, to);
  }

  /** Only a source's first block has one. */
  public Layout layout() {
    return Objects.requireNonNull(layout);
  }

  /** Gives each row a key without the CR of the line breaks within it. */
  public void takeKeysWithLineFeeds() {
    for (int i = 0; i < rows.size(); i++) {
      appendWithLineFeeds(rows.offset(i), rows.length(i));
    }
  }

  /** Adds a row whose key is the same. */
  public void addAsItsOwnKey(int from, int to) {
    appendWithLineFeeds(from, to - from);
    rows.add(from, to - from);
  }

  private void appendWithLineFeeds(int from, int length) {
    byte[] key =
        new String(data, from, length, ISO_8859_1).replace("\r\n", "\n").getBytes(ISO_8859_1);
    keys.append(key, 0, key.length);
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
    byte end = options.terminator();
    counted +=
        Bytes.count(data, countedTo, offset, end) - Bytes.count(data, offset, countedTo, end);
    countedTo = offset;
    return 1L + counted;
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

  /** Returns where a comment starts in this text, or {@code to}. */
  public int startOfComment(int from, int to) {
    int i = from;
    while (comment != null && i < to && !Bytes.startsWith(data, i, to, comment)) {
      i++;
    }
    return comment == null ? to : i;
  }

  /** Tells whether this text is neither blank nor a comment. */
  public boolean hasContent(int from, int to) {
    return Bytes.skipBlanks(data, from, to) < to && !isComment(from, to);
  }

  /** Adds a row whose key is made of these fields. If all of them are blank, it has no key. */
  public void add(int from, int to, ByteSlices fields, int[] chosen) {
    boolean blank = true;
    for (int i = 0; blank && i < chosen.length; i++) {
      blank = isBlank(fields, chosen[i]);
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
      Key.append(keys, fields, chosen);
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
    if (!isUtf8(from, to)) {
      reject(from, to, NOT_UTF8);
      return false;
    }
    return true;
  }

  /** The same, for a row of which only these cells are used. */
  public boolean isText(int from, int to, ByteSlices cells, int[] chosen) throws BadInput {
    boolean isUtf8 = isUtf8(from, to);
    for (int i = 0; !isUtf8 && i < chosen.length && chosen[i] < cells.size(); i++) {
      int offset = cells.offset(chosen[i]);
      int end = offset + cells.length(chosen[i]);
      if (endOfUtf8(cells.data(), offset, end) < end) {
        reject(from, to, NOT_UTF8);
        return false;
      }
    }
    return true;
  }

  private boolean isUtf8(int from, int to) {
    if (options.requiresUtf8() && to > checkedTo) {
      checkedTo = endOfUtf8(data, from, end);
      return to <= checkedTo;
    }
    return true;
  }

  /** Checks a row whatever the options allow. */
  public boolean isUtf8Throughout(int from, int to) {
    return endOfUtf8(data, from, to) == to;
  }

  private int endOfUtf8(byte[] bytes, int from, int to) {
    int ascii = Bytes.skipAscii(bytes, from, to);
    ByteBuffer rest = ByteBuffer.wrap(bytes, ascii, to - ascii);
    CharsetDecoder decoder = UTF_8.newDecoder();
    while (decoder.decode(rest, discarded.clear(), true).isOverflow()) {
      // Only where it stops is of interest.
    }
    return rest.position();
  }

  /** Fails on a bad row, or counts it if such rows are skipped. */
  public void reject(int from, int to, String problem, Object... values) throws BadInput {
    if (!options.skipsBadRows()) {
      throw error(from, problem + "; {skipBad} leaves such rows out", values);
    }
    badRows++;
    skipped.add(from, to - from);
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
