package org.bitsieve.internal.disk;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.EOFException;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * Data that is written to its end and then read once, with at most one block in memory while it is
 * written and two while it is read. Not thread-safe.
 */
public final class Run {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);
  private static final byte[] EMPTY = {};

  private final BlockFile file;
  private int[] places = {};
  private int placeCount;
  private byte[] tail = EMPTY;
  private int tailSize;

  private int placesRead;
  private byte[] block = EMPTY;
  private int position;
  private int limit;

  public Run(BlockFile file) {
    this.file = file;
  }

  /** Writes a word. A run holds either words or bytes and numbers, never both. */
  public void writeLong(long value) throws IOException {
    if (tailSize == tail.length) {
      makeRoom();
    }
    LONGS.set(tail, tailSize, value);
    tailSize += Long.BYTES;
  }

  /** Writes a number that is not negative, seven bits per byte. */
  public void writeNumber(long value) throws IOException {
    for (boolean more = true; more; value >>>= 7) {
      if (tailSize == tail.length) {
        makeRoom();
      }
      more = value > 0x7F;
      tail[tailSize++] = (byte) (more ? value | 0x80 : value);
    }
  }

  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int part; length > 0; offset += part, length -= part) {
      if (tailSize == tail.length) {
        makeRoom();
      }
      part = Math.min(length, tail.length - tailSize);
      System.arraycopy(bytes, offset, tail, tailSize, part);
      tailSize += part;
    }
  }

  /** Returns the number of bytes written; valid until reading begins. */
  public long size() {
    return (long) placeCount * file.blockBytes() + tailSize;
  }

  private void makeRoom() throws IOException {
    if (tail.length < file.blockBytes()) {
      tail = Arrays.copyOf(tail, Math.min(Math.max(64, 8 * tail.length), file.blockBytes()));
      return;
    }
    if (placeCount == places.length) {
      places = Arrays.copyOf(places, Math.max(4, 2 * placeCount));
    }
    places[placeCount] = file.put(tail, placeCount == 0 ? -1 : places[placeCount - 1]);
    placeCount++;
    tailSize = 0;
  }

  /** Reads up to {@code values.length} longs, and returns how many; 0 at the end. */
  public int readLongs(long[] values) throws IOException {
    int count = 0;
    while (count < values.length && hasNext()) {
      int end = count + Math.min(values.length - count, (limit - position) / Long.BYTES);
      for (; count < end; count++, position += Long.BYTES) {
        values[count] = (long) LONGS.get(block, position);
      }
    }
    return count;
  }

  public long readNumber() throws IOException {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      expectMore();
      byte b = block[position++];
      value |= (b & 0x7FL) << shift;
      if (b >= 0) {
        return value;
      }
    }
  }

  public void read(byte[] bytes, int offset, int length) throws IOException {
    for (int part; length > 0; offset += part, length -= part) {
      expectMore();
      part = Math.min(length, limit - position);
      System.arraycopy(block, position, bytes, offset, part);
      position += part;
    }
  }

  private void expectMore() throws IOException {
    if (position == limit && !hasNext()) {
      throw new EOFException("a temporary file ends within a record");
    }
  }

  public boolean hasNext() throws IOException {
    if (position == limit) {
      position = 0;
      if (placesRead < placeCount) {
        block = block == EMPTY ? new byte[file.blockBytes()] : block;
        file.take(places[placesRead], block, ++placesRead == placeCount);
        limit = block.length;
      } else {
        block = tail;
        limit = tailSize;
        tail = EMPTY;
        tailSize = 0;
      }
    }
    return position < limit;
  }
}
