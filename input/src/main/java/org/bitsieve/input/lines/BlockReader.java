package org.bitsieve.input.lines;

import java.io.IOException;
import java.util.Arrays;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Format;
import org.bitsieve.input.batch.Layout;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.batch.RowBatch;
import org.bitsieve.input.stream.TextStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one source into blocks of whole lines. A block is handed on as soon as it has a line, so a
 * slow pipe is not waited for. Not thread-safe.
 */
public final class BlockReader implements Format.Reader {
  public static final int MAX_LINE = 64 << 20;

  /** A line is copied several times on its way through a command, on more than one thread. */
  private static final long HEAP_PER_BYTE = 28;

  private static final int LONGEST =
      (int) Math.min(MAX_LINE, Runtime.getRuntime().maxMemory() / HEAP_PER_BYTE);

  /** The first line end decides for the whole source. */
  private enum LineEnds {
    UNKNOWN,
    LF,
    CR
  }

  private final TextFormat format;
  private final TextStream text;
  private final Options options;
  private final boolean allowsCr;
  private final Runnable awaitEarlierBlocks;
  private byte[] carried = {};
  private LineEnds lineEnds;
  private boolean ended;
  private TextFormat.@Nullable Parser parser;

  /** UTF-16 shows in its first line, or at the start of its second. */
  private int linesToCheck;

  BlockReader(TextFormat format, TextStream text, Runnable awaitEarlierBlocks) {
    this.format = format;
    this.text = text;
    options = format.options;
    allowsCr = format.allowsCrLineEnds();
    this.awaitEarlierBlocks = awaitEarlierBlocks;
    boolean asItIs = options.raw() || options.terminator() != '\n';
    lineEnds = asItIs && !allowsCr ? LineEnds.LF : LineEnds.UNKNOWN;
    linesToCheck = asItIs ? 0 : 2;
  }

  @Override
  public @Nullable Block next(@Nullable RowBatch spare) throws IOException {
    Block block = spare instanceof Block used ? used : new Block(options);
    if (carried.length > block.capacity()) {
      grow(block, carried.length);
    }
    System.arraycopy(carried, 0, block.data, 0, carried.length);
    block.filled = carried.length;
    if (!extend(block)) {
      return null;
    }
    if (parser == null) {
      block.layout = layout(block);
      parser = format.begin(block, this);
    }
    parser.frame(block, this);
    block.parser = parser;
    // What lies past the block's end is kept for the next block.
    carried = Arrays.copyOfRange(block.data, block.end, block.filled);
    return block;
  }

  private Layout layout(Block first) {
    Layout layout = new Layout();
    layout.charset = text.charset();
    layout.hasByteOrderMark = text.hasByteOrderMark();
    // Excel ends rows in CRLF, but the lines within a cell in LF.
    for (int lineFeed : new int[] {first.lineFeed(0), first.end - 1}) {
      if (options.terminator() == '\n' && lineFeed > 0 && first.data[lineFeed - 1] == '\r') {
        layout.lineEnd = "\r\n";
      }
    }
    layout.lineEnd = lineEnds == LineEnds.CR ? "\r" : layout.lineEnd;
    return layout;
  }

  @Override
  public void close() throws IOException {
    text.utf8().close();
  }

  /** Adds at least one line to the block, perhaps in a new array; false at the source's end. */
  public boolean extend(Block block) throws IOException {
    byte terminator = options.terminator();
    for (int searched = block.end; ; ) {
      int found = Bytes.indexOf(block.data, searched, block.filled, terminator);
      checkLength(block, found);
      if (found < block.filled) {
        int from = block.end;
        block.end = block.filled;
        while (block.data[block.end - 1] != terminator) {
          block.end--;
        }
        refuseWideCharacters(block, from);
        return true;
      }
      searched = block.filled;
      if (!ended) {
        searched = read(block);
      } else if (block.filled > block.end) {
        block.data[block.filled++] = terminator;
      } else {
        return false;
      }
    }
  }

  /**
   * Returns where the first line from an offset on starts that is neither blank nor a comment, or
   * -1. It reads on until there is one.
   */
  public int nextContent(Block block, int from) throws IOException {
    for (int line = from; line < block.end || extend(block); line = block.lineFeed(line) + 1) {
      if (line > MAX_LINE) {
        throw block.error(line, "the table has not begun within 64 MiB; remove what is above it");
      }
      if (block.hasContent(block.afterMark(line), block.lineEnd(line))) {
        return block.afterMark(line);
      }
    }
    return -1;
  }

  private void grow(Block block, int capacity) {
    if (capacity > 4 * Block.SIZE) {
      awaitEarlierBlocks.run();
    }
    block.grow(capacity);
  }

  /** Reads some more, and returns from where on a line may have ended. */
  private int read(Block block) throws IOException {
    if (block.filled == block.capacity()) {
      int wanted = 4 * block.capacity();
      grow(
          block,
          wanted < MAX_LINE
              ? Math.min(wanted, 2 * block.end + LONGEST + Block.SIZE)
              : block.end + LONGEST + Block.SIZE);
    }
    int from = block.filled;
    try {
      int count = text.utf8().read(block.data, from, Math.min(Block.SIZE, block.capacity() - from));
      ended = count < 0;
      block.filled += Math.max(count, 0);
    } catch (IOException e) {
      throw text.explain(e, block.lineAt(block.end), options);
    }
    if (lineEnds == LineEnds.UNKNOWN && endsLinesWithCr(block, from)) {
      from = 0;
    }
    for (int i = from; lineEnds == LineEnds.CR && i < block.filled; i++) {
      block.data[i] = block.data[i] == '\r' ? (byte) '\n' : block.data[i];
    }
    return from;
  }

  private boolean endsLinesWithCr(Block block, int from) throws BadInput {
    byte[] data = block.data;
    for (int i = from; i < block.filled && lineEnds == LineEnds.UNKNOWN; i++) {
      // In a table, CR CR LF is a line end that has been converted twice. UTF-16 is refused later.
      if (data[i] == '\n' || data[i] == 0) {
        lineEnds = LineEnds.LF;
      } else if (i > 0 && data[i - 1] == '\r' && (data[i] != '\r' || !allowsCr)) {
        lineEnds = LineEnds.CR;
      }
    }
    if (lineEnds == LineEnds.CR && !allowsCr) {
      throw block.error(
          0,
          "a carriage return without a line feed, as in old Mac files; convert the line ends to LF"
              + " (tr '\\r' '\\n'), or take the bytes as they are with {raw}");
    }
    return lineEnds == LineEnds.CR;
  }

  /** Checks the line that starts at the block's end and has come as far as {@code to}. */
  private void checkLength(Block block, int to) throws BadInput {
    int length = to - block.end;
    if (length > LONGEST && (length > LONGEST + 1 || block.data[to - 1] != '\r')) {
      String remedy = "check that the input is text with a key per line";
      throw block.error(
          block.end,
          LONGEST == MAX_LINE
              ? "the line is longer than 64 MiB; " + remedy
              : options.lacksHeap(
                  HEAP_PER_BYTE * MAX_LINE, "a line of over " + (LONGEST >> 20) + " MiB", remedy));
    }
  }

  /** Looks for a NUL beside a line feed or close to another; a key may hold a single one. */
  private void refuseWideCharacters(Block block, int from) throws BadInput {
    byte[] data = block.data;
    for (int line = from; linesToCheck > 0 && line < block.end; linesToCheck--) {
      int to = block.lineFeed(line);
      for (int i = line; i < to; i++) {
        if (data[i] == 0
            && (i == line || i + 1 == to || data[i + 1] == 0 || (i + 2 < to && data[i + 2] == 0))) {
          TextStream.refuseBinaryFormats(data, block.filled);
          throw block.error(
              line,
              "NUL bytes, as in a binary file or in UTF-16 without a byte-order mark; give {encoding}"
                  + " UTF-16LE or UTF-16BE, or {nulSeparated} if they separate keys, or take the bytes as they are with {raw}");
        }
      }
      line = to + 1;
    }
  }
}
