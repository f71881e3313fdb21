package org.bitsieve.input;

import org.bitsieve.key.ByteSlices;

/** Takes each line as a key, where it lies in the block. */
final class LineParser implements RecordParser {
  private final InputFormat format;

  LineParser(InputFormat format) {
    this.format = format;
  }

  @Override
  public void parse(Chunk chunk) throws InputException {
    Block block = chunk.block;
    byte[] data = block.data;
    ByteSlices lines = chunk.rows();
    lines.reset(data);
    long suspect = format.raw ? 0 : Bytes.HIGH_BITS;
    int shortest = format.keepBlankLines ? 0 : 1;
    int end = block.end;
    int count = 0;
    for (int from = 0; from < end; count++) {
      // The block ends in a line feed and has slack after it, so this loop needs no bound.
      int at = from - Long.BYTES;
      long seen = 0;
      long lineFeeds;
      do {
        at += Long.BYTES;
        long word = Bytes.word(data, at);
        seen |= word;
        lineFeeds = Bytes.matches(word, (byte) '\n');
      } while (lineFeeds == 0);
      int lineFeed = at + Bytes.first(lineFeeds);
      int to = lineFeed > from && data[lineFeed - 1] == '\r' ? lineFeed - 1 : lineFeed;
      if (to - from >= shortest && !format.isComment(data, from, to)) {
        if ((seen & suspect) != 0) {
          block.requireUtf8(from, to);
        }
        lines.add(from, to - from);
      }
      from = lineFeed + 1;
    }
    block.span().counted(count);
  }
}
