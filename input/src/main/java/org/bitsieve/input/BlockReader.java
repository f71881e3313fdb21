package org.bitsieve.input;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one source into blocks of whole lines. A block is handed on as soon as it has a line, so a
 * slow pipe is not waited for. Not thread-safe.
 */
final class BlockReader {
  static final int MAX_LINE = 64 << 20;

  private static final String LONE_CR =
      "a carriage return without a line feed, as in old Mac files; convert the line ends to LF"
          + " (tr '\\r' '\\n')";

  private final String name;
  private final InputStream in;
  private final InputFormat format;
  private byte[] carried = new byte[0];
  private @Nullable LineSpan span;
  private boolean ended;

  BlockReader(String name, InputStream in, InputFormat format) {
    this.name = name;
    this.in = in;
    this.format = format;
  }

  /** Fills the block with the next lines; returns false if there are none. */
  boolean fill(Block block) throws IOException {
    boolean first = span == null;
    span = new LineSpan(span);
    block.begin(name, span);
    if (carried.length > block.capacity()) {
      block.grow(carried.length);
    }
    System.arraycopy(carried, 0, block.data, 0, carried.length);
    block.filled = carried.length;
    if (!extend(block)) {
      return false;
    }
    if (first) {
      checkFirstLine(block);
    }
    return true;
  }

  /** Adds at least one line to the block, perhaps in a new array; false at the source's end. */
  boolean extend(Block block) throws IOException {
    int searched = block.end;
    while (true) {
      int lineFeed = Bytes.indexOf(block.data, searched, block.filled, (byte) '\n');
      checkLength(block, lineFeed);
      if (lineFeed < block.filled) {
        int end = block.filled;
        while (block.data[end - 1] != '\n') {
          end--;
        }
        block.end = end;
        return true;
      }
      searched = block.filled;
      if (!ended) {
        read(block);
      } else if (block.filled > block.end) {
        block.data[block.filled++] = '\n';
      } else {
        return false;
      }
    }
  }

  /** Keeps what lies past the block's end for the next block. */
  void carryOver(Block block) {
    carried = Arrays.copyOfRange(block.data, block.end, block.filled);
  }

  private void read(Block block) throws IOException {
    if (block.filled == block.capacity()) {
      int wanted = 4 * block.capacity();
      block.grow(wanted < MAX_LINE ? wanted : block.end + MAX_LINE + Block.SIZE);
    }
    try {
      int room = Math.min(Block.SIZE, block.capacity() - block.filled);
      int count = in.read(block.data, block.filled, room);
      ended = count < 0;
      block.filled += Math.max(count, 0);
    } catch (Transcoder.MalformedException e) {
      throw block.error(block.end, String.valueOf(e.getMessage()));
    }
  }

  /** Checks the line that starts at the block's end and has come as far as {@code to}. */
  private static void checkLength(Block block, int to) throws InputException {
    int length = to - block.end;
    if (length > MAX_LINE && (length > MAX_LINE + 1 || block.data[to - 1] != '\r')) {
      throw block.error(
          block.end,
          Bytes.contains(block.data, block.end, to - 1, '\r')
              ? "the line is longer than 64 MiB and has " + LONE_CR
              : "the line is longer than 64 MiB; check that the input is text with a key a line");
    }
  }

  /** Refuses two kinds of file that pass for UTF-8 but would give nonsense for keys. */
  private void checkFirstLine(Block block) throws InputException {
    byte[] data = block.data;
    int lineFeed = block.lineFeed(0);
    if (!format.raw && hasWideCharacters(block, lineFeed)) {
      throw block.error(
          0,
          "NUL bytes, as in a binary file or in UTF-16 without a byte-order mark; give --encoding"
              + " UTF-16LE or UTF-16BE, or take the bytes as they are with --raw");
    }
    if (format.columns.isEmpty() && format.jsonField == null) {
      if (!format.raw && lineFeed > 0 && Bytes.contains(data, 0, lineFeed - 1, '\r')) {
        throw block.error(0, LONE_CR + ", or take the bytes as they are with --raw");
      }
    } else if (Bytes.contains(data, 0, Bytes.stripEnd(data, 0, lineFeed, '\r'), '\r')) {
      throw block.error(0, LONE_CR);
    }
  }

  /** Looks for a NUL beside the line feed or close to another; a key may hold a single one. */
  private static boolean hasWideCharacters(Block block, int lineFeed) {
    byte[] data = block.data;
    for (int i = Bytes.indexOf(data, 0, lineFeed, (byte) 0);
        i < lineFeed;
        i = Bytes.indexOf(data, i + 1, lineFeed, (byte) 0)) {
      if (i + 1 == lineFeed || data[i + 1] == 0 || data[i + 2] == 0) {
        return true;
      }
    }
    return lineFeed + 1 < block.filled && data[lineFeed + 1] == 0;
  }
}
