package org.bitsieve.exact;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.bitsieve.internal.container.Content;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.container.WordsOutput;
import org.bitsieve.store.Workspace;

/**
 * The data of a changed index, as a list of pieces of others. So a change reads its keys twice, but
 * writes them only once.
 *
 * @param pieces two words for each: where it begins, and its length times the number of sources,
 *     plus its source's number
 */
record Splice(List<Content> sources, Words pieces, long bytes, Workspace workspace) {
  private static final int MAX_COPY = 1 << 16;

  /** Collects the pieces, and joins those that follow each other in one source. */
  static final class Writer implements Closeable {
    private final List<Content> sources;
    private final WordsOutput pieces;
    private final Workspace workspace;
    private int source;
    private long from;
    private long to;
    private long bytes;

    Writer(List<Content> sources, Workspace workspace) {
      this.sources = sources;
      this.workspace = workspace;
      pieces = new WordsOutput(workspace);
    }

    long bytes() {
      return bytes;
    }

    void add(int nextSource, long nextFrom, long nextTo) throws IOException {
      if (nextSource != source || nextFrom != to) {
        endPiece();
        source = nextSource;
        from = nextFrom;
      }
      to = nextTo;
      bytes += nextTo - nextFrom;
    }

    private void endPiece() throws IOException {
      pieces.writeLong(from);
      pieces.writeLong(sources.size() * (to - from) + source);
    }

    Splice finish() throws IOException {
      endPiece();
      return new Splice(sources, pieces.finish(), bytes, workspace);
    }

    @Override
    public void close() throws IOException {
      pieces.close();
    }
  }

  /** Returns words that can be streamed once, from start to end. */
  Content content() {
    return new Reader();
  }

  /** Returns words that can be read anywhere. */
  Words store() {
    try {
      return content().streamToBuffers(workspace);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private static KeyCursor whole(Content words) {
    return new KeyCursor(words, 0, words.length() * Long.BYTES, true);
  }

  private final class Reader implements Content {
    private final KeyCursor list = whole(pieces);
    private final List<KeyCursor> cursors = sources.stream().map(Splice::whole).toList();
    private KeyCursor source = cursors.get(0);
    private long listed;
    private long position;
    private long left;

    @Override
    public long length() {
      return (bytes + 7) / Long.BYTES;
    }

    @Override
    public void stream(long word, ByteBuffer out) {
      while (out.hasRemaining()) {
        if (left > 0) {
          int count = (int) Math.min(left, Math.min(out.remaining(), MAX_COPY));
          int offset = source.view(position, count);
          out.put(source.window, offset, count);
          position += count;
          left -= count;
        } else if (listed < pieces.length()) {
          nextPiece();
        } else {
          out.put((byte) 0);
        }
      }
    }

    private void nextPiece() {
      position = list.word(listed++);
      long rest = list.word(listed++);
      source = cursors.get((int) (rest % cursors.size()));
      left = rest / cursors.size();
    }
  }
}
