package org.bitsieve.input.lines;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Options;
import org.bitsieve.key.ByteSlices;

/** Takes each line as a key, where it lies in the block. */
public final class PlainLines extends TextFormat implements TextFormat.Parser {
  private static final String OPENERS = "\"{[";
  private static final String SEPARATORS = "\t,;|";

  public PlainLines(Options options) {
    super(options);
  }

  /** Tells whether a line may be a row of a table or a JSON record, and not a key. */
  public static boolean looksStructured(Block block, int from, String otherSeparator) {
    String line = new String(block.data, from, block.lineEnd(from) - from, UTF_8).strip();
    return (!line.isEmpty() && OPENERS.indexOf(line.charAt(0)) >= 0)
        || (SEPARATORS + otherSeparator).codePoints().anyMatch(c -> line.indexOf(c) >= 0);
  }

  /** Returns a parser of a source that is taken for a list only as long as it looks like one. */
  public static Parser unlessStructured(Options options, String otherSeparator) {
    PlainLines list = new PlainLines(options);
    byte[] marks = (OPENERS + SEPARATORS + otherSeparator).getBytes(UTF_8);
    return block -> {
      list.parse(block);
      ByteSlices lines = block.rows();
      for (int i = hasAny(block, marks) ? 0 : lines.size(); i < lines.size(); i++) {
        int from = lines.offset(i);
        if (looksStructured(block, from, otherSeparator)) {
          throw block.error(
              from,
              "%s has separators, quotes or brackets, so this may not be a plain list; give {columns} or {jsonFields}, or {columns} 0 to take whole lines",
              block.quote(from));
        }
      }
    };
  }

  private static boolean hasAny(Block block, byte[] marks) {
    for (byte mark : marks) {
      if (Bytes.indexOf(block.data, 0, block.end, mark) < block.end) {
        return true;
      }
    }
    return false;
  }

  @Override
  protected Parser begin(Block first, BlockReader more) {
    return this;
  }

  @Override
  protected boolean allowsCrLineEnds() {
    return false;
  }

  @Override
  public void parse(Block block) throws BadInput {
    byte[] data = block.data;
    ByteSlices lines = block.rows();
    byte terminator = options.terminator();
    boolean ordinary = options.comment() == null && terminator == '\n';
    int end = block.end;
    int count = 0;
    for (int from = 0; from < end; count++) {
      // The block ends in a terminator and has slack after it, so this loop needs no bound.
      int at = from - Long.BYTES;
      long seen = 0;
      long ends;
      do {
        at += Long.BYTES;
        long word = Bytes.word(data, at);
        seen |= word;
        ends = Bytes.matches(word, terminator);
      } while (ends == 0);
      int next = at + Bytes.first(ends) + 1;
      int to =
          next - 1 > from && data[next - 2] == '\r' && terminator == '\n' ? next - 2 : next - 1;
      if (ordinary && (seen & Bytes.HIGH_BITS) == 0 && data[from] > ' ') {
        lines.add(from, to - from);
      } else {
        addChecked(block, terminator == '\n' ? block.afterMark(from) : from, to);
      }
      from = next;
    }
    block.lines = count;
  }

  /** Adds a line, unless it is a comment or has no key. */
  public void addChecked(Block block, int from, int to) throws BadInput {
    if (!block.isComment(from, to) && block.isText(from, to)) {
      boolean empty = options.isEmpty(block.data, from, to - from);
      block.rowsWithoutKey += empty ? 1 : 0;
      if (!empty || options.keepsRowsWithoutKey()) {
        block.rows().add(from, to - from);
      }
    }
  }
}
