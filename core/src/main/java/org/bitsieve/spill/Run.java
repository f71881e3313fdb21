package org.bitsieve.spill;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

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

  public void writeLong(long value) throws IOException {
    if (tailSize == tail.length) {
      makeRoom();
    }
    LONGS.set(tail, tailSize, value);
    tailSize += Long.BYTES;
  }

  private void makeRoom() throws IOException {
    if (tail.length < file.blockBytes()) {
      tail = Arrays.copyOf(tail, Math.min(Math.max(64, 8 * tail.length), file.blockBytes()));
      return;
    }
    if (placeCount == places.length) {
      places = Arrays.copyOf(places, Math.max(4, 2 * placeCount));
    }
    places[placeCount++] = file.put(tail);
    tailSize = 0;
  }

  /** Reads up to {@code values.length} longs, and returns how many; 0 at the end. */
  public int readLongs(long[] values) throws IOException {
    int count = hasNext() ? Math.min(values.length, (limit - position) / Long.BYTES) : 0;
    for (int i = 0; i < count; i++, position += Long.BYTES) {
      values[i] = (long) LONGS.get(block, position);
    }
    return count;
  }

  public boolean hasNext() throws IOException {
    if (position == limit) {
      position = 0;
      if (placesRead < placeCount) {
        block = block == EMPTY ? new byte[file.blockBytes()] : block;
        file.take(places[placesRead++], block);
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
