package org.bitsieve.input.lines;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.bitsieve.input.batch.Format;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.stream.TextStream;

/** A format made of lines of text, which may be compressed and in any charset. */
public abstract class TextFormat implements Format {
  /** Finds the rows in the blocks of one source. */
  public interface Parser {
    /** Makes the block end between two rows. Blocks come here one at a time, in order. */
    default void frame(Block block, BlockReader more) throws IOException {}

    /** Adds the block's rows to it. Runs on several blocks at once. */
    void parse(Block block) throws IOException;

    /** Returns the cells of one of its rows, as text. */
    default List<String> cells(Block block, int from, int to) {
      return List.of(new String(block.data, from, to - from, UTF_8));
    }
  }

  protected final Options options;

  protected TextFormat(Options options) {
    this.options = options;
  }

  /** Decides how a source is read, from its first lines, which it may extend. */
  protected abstract Parser begin(Block first, BlockReader more) throws IOException;

  /** Tells whether a CR alone may end its lines. In a list, that could be part of a key. */
  protected boolean allowsCrLineEnds() {
    return true;
  }

  @Override
  public final BlockReader open(String name, InputStream stored, Runnable awaitEarlierBatches)
      throws IOException {
    return new BlockReader(this, TextStream.open(stored, name, options), awaitEarlierBatches);
  }
}
