package org.bitsieve.input;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A reusable buffer of whole lines from one source, which knows their numbers. */
final class Block {
  static final int SIZE = 256 << 10;

  /** Room kept after the bytes read: for a last line feed, and for a word loaded across it. */
  static final int SLACK = 2 * Long.BYTES;

  byte[] data = new byte[SIZE + SLACK];

  /** Where the records start; what comes before is a table's header, titles and comments. */
  int start;

  /** Just past the last line feed. */
  int end;

  /** Just past the last byte read. What lies past {@link #end} goes to the next block. */
  int filled;

  /** The block's place among all blocks of the read, from 0. */
  long number;

  private final Turns turns;
  private String source = "";
  private LineSpan span = new LineSpan(null);
  private @Nullable Utf8Check utf8;

  Block(Turns turns) {
    this.turns = turns;
  }

  void begin(String source, LineSpan span) {
    this.source = source;
    this.span = span;
    start = 0;
    end = 0;
    filled = 0;
  }

  LineSpan span() {
    return span;
  }

  String source() {
    return source;
  }

  /** Counts the lines, unless a parser has. */
  void countLines() {
    if (!span.isCounted()) {
      span.counted(Bytes.countLineFeeds(data, 0, end));
    }
  }

  int capacity() {
    return data.length - SLACK;
  }

  void grow(int capacity) {
    // Only the oldest block may be large, so memory does not multiply by the number of cores.
    if (capacity > 4 * SIZE) {
      turns.await(number);
    }
    data = Arrays.copyOf(data, capacity + SLACK);
  }

  /** Gives up the memory that a long line took. */
  void shrink() {
    if (capacity() > SIZE) {
      data = new byte[SIZE + SLACK];
      utf8 = null;
    }
  }

  /** Returns where the line that holds {@code offset} has its line feed. */
  int lineFeed(int offset) {
    return Bytes.indexOf(data, offset, end, (byte) '\n');
  }

  void requireUtf8(int from, int to) throws InputException {
    if (Bytes.isAscii(data, from, to)) {
      return;
    }
    if (utf8 == null) {
      utf8 = new Utf8Check();
    }
    if (!utf8.isValid(data, from, to)) {
      throw error(from, Utf8Check.PROBLEM);
    }
  }

  /** Returns an error about the line that holds {@code offset}. */
  InputException error(int offset, String problem) {
    return new InputException(
        source, span.first() + Bytes.countLineFeeds(data, 0, offset), problem);
  }
}
