package org.bitsieve.bitmap;

import java.util.Objects;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.container.Words;

/**
 * Looks a value up in a portable Roaring bitmap where it lies. The library would first parse the
 * bitmap's header into objects, which takes longer than the search.
 *
 * @param start the byte at which the bitmap starts
 * @param length its bytes
 */
record StoredRoaring(Words data, long start, int length) {
  private static final int COOKIE = 12_346;
  private static final int COOKIE_WITH_RUNS = 12_347;
  private static final int MIN_CONTAINERS_FOR_OFFSETS = 4;
  private static final int MAX_ARRAY_VALUES = 4096;
  private static final int MAX_CONTAINERS = 1 << (Bucket.BITS - Character.SIZE);

  boolean contains(int value) {
    boolean hasRuns = u16(0) == COOKIE_WITH_RUNS;
    if (!hasRuns && u16(0) != COOKIE) {
      throw new IllegalArgumentException("not a Roaring bitmap");
    }
    int count = Math.min(MAX_CONTAINERS, hasRuns ? u16(2) + 1 : u16(4));
    int runFlags = hasRuns ? u16(4) : 0;
    int keys = hasRuns ? 4 + (count + 7) / 8 : 8;
    int key = value >>> Character.SIZE;
    int place = Math.min(key, count - 1);
    while (place > 0 && u16(keys + 4 * place) > key) {
      place--;
    }
    if (u16(keys + 4 * place) != key) {
      return false;
    }
    int at = keys + 4 * count;
    if (!hasRuns || count >= MIN_CONTAINERS_FOR_OFFSETS) {
      at = u16(at + 4 * place) | u16(at + 4 * place + 2) << Character.SIZE;
    } else {
      for (int i = 0; i < place; i++) {
        at +=
            Mix.isOdd(runFlags >>> i)
                ? 2 + 4 * u16(at)
                : 2 * Math.min(MAX_ARRAY_VALUES, 1 + u16(keys + 4 * i + 2));
      }
    }
    int low = (char) value;
    int members = 1 + u16(keys + 4 * place + 2);
    if (Mix.isOdd(runFlags >>> place)) {
      int run = floor(at + 2, u16(at), 4, low);
      return low >= u16(run) && low <= u16(run) + u16(run + 2);
    }
    return members > MAX_ARRAY_VALUES
        ? Mix.isOdd(u16(at + 2 * (low >>> 4)) >>> (low & 15))
        : u16(floor(at, members, 2, low)) == low;
  }

  /** Returns where the last of some sorted entries that is not above a value lies, or the first. */
  private int floor(int first, int count, int entryBytes, int value) {
    for (int half; (half = count >>> 1) > 0; count -= half) {
      first += (half * entryBytes) & ((u16(first + half * entryBytes) - value - 1) >> 31);
    }
    return first;
  }

  private int u16(int offset) {
    long at = start + Objects.checkIndex(offset, length - 1);
    long bits = data.get(at >>> 3) >>> (at << 3);
    return (char) ((at & 7) < 7 ? bits : bits | data.get((at >>> 3) + 1) << Byte.SIZE);
  }
}
