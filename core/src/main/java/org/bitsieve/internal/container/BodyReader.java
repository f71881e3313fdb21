package org.bitsieve.internal.container;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.bitsieve.internal.container.Chunks.CHUNK_BYTES;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import org.bitsieve.store.Workspace;

/** Copies sections' words out of a stream, reading no byte past the file's end. */
final class BodyReader implements Directory.WordsOfEntry {
  /** The most that is allocated before any data arrives, if the stream's length is unknown. */
  private static final long TRUSTED_WORDS = 1 << 20;

  private final String source;
  private final InputStream in;
  private final long bodyBytes;
  private final boolean lengthChecked;
  private final ByteBuffer chunk;
  private final IntStream.Builder checksums = IntStream.builder();
  private final long[] stride = new long[Words.STRIDE];
  private Workspace workspace;
  private long position;

  /** The stream must be at the file's first byte. */
  BodyReader(
      String source, InputStream in, long bodyBytes, boolean lengthChecked, Workspace workspace) {
    this.source = source;
    this.in = in;
    this.bodyBytes = bodyBytes;
    this.lengthChecked = lengthChecked;
    this.workspace = workspace;
    chunk = ByteBuffer.allocate((int) Math.min(bodyBytes, CHUNK_BYTES)).order(LITTLE_ENDIAN);
    chunk.limit(0);
  }

  @Override
  public Words words(Directory.Entry entry) throws IOException {
    while (position < entry.offset()) {
      next((entry.offset() - position) / Long.BYTES);
    }
    Words words = Words.NONE;
    for (long done = 0; done < entry.words(); ) {
      if (done == words.length()) {
        long length = nextLength(done, entry.words());
        boolean isFields = ByteWords.SECTIONS.contains(entry.type());
        words =
            words.copyInto(
                isFields
                    ? Words.allocateFields(length, workspace)
                    : Words.allocate(length, workspace),
                0);
      }
      int count = next(words.length() - done);
      words.write(done, stride, 0, count);
      done += count;
    }
    workspace = workspace.without(words.heapBytes());
    return words;
  }

  /** Grows eightfold as data arrives, so a forged length cannot cause a large allocation. */
  private long nextLength(long have, long total) {
    long length = total;
    while (!lengthChecked && length > TRUSTED_WORDS && length / 8 > have) {
      length /= 8;
    }
    return length;
  }

  /** Reads up to {@code most} words into the stride, and returns how many. */
  private int next(long most) throws IOException {
    if (!chunk.hasRemaining()) {
      fill((int) Math.min(CHUNK_BYTES, bodyBytes - position));
      checksums.add(Chunks.checksum(chunk.duplicate()));
    }
    int count = (int) Math.min(most, Math.min(stride.length, chunk.remaining() / Long.BYTES));
    chunk.asLongBuffer().get(stride, 0, count);
    chunk.position(chunk.position() + count * Long.BYTES);
    position += (long) count * Long.BYTES;
    return count;
  }

  /** Reads the checksums that follow the body; no word may be used before this returns. */
  void verify() throws IOException {
    int[] computed = checksums.build().toArray();
    for (int i = 0; i < computed.length; i++) {
      if (!chunk.hasRemaining()) {
        fill(Math.min(chunk.capacity(), (computed.length - i) * Integer.BYTES));
      }
      if (chunk.getInt() != computed[i]) {
        throw Chunks.mismatch(source, i);
      }
    }
  }

  private void fill(int bytes) throws IOException {
    if (in.readNBytes(chunk.array(), 0, bytes) < bytes) {
      throw Chunks.damaged(source, "it is cut short");
    }
    chunk.clear().limit(bytes);
  }
}
