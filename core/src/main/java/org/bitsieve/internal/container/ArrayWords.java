package org.bitsieve.internal.container;

import java.nio.ByteBuffer;
import org.bitsieve.internal.base.WordOp;
import org.jspecify.annotations.Nullable;

/** Words on the heap. A single array beats pages and buffers, and holds 16 GiB. */
public final class ArrayWords extends Words {
  /** A large array starts on a region boundary, with a 16-byte header: this aligns cache lines. */
  public static final int PAD = 6;

  private static final int MAX_UNPADDED = 64;

  private final long[] array;
  private final int pad;

  ArrayWords(int length) {
    super(length);
    pad = length <= MAX_UNPADDED ? 0 : PAD;
    array = new long[length + pad];
  }

  @Override
  public long @Nullable [] array() {
    return pad == PAD ? array : null;
  }

  @Override
  public boolean test(Probe probe, long key) {
    return probe.test(this, key);
  }

  @Override
  public long peek(long index) {
    return array[(int) index + pad];
  }

  /** Written out, with the last word first, so that the JIT checks the bounds only twice. */
  @Override
  public long peekLine(long index, long shifts) {
    int at = (int) index + pad;
    return (array[at + 7] >>> (shifts >>> 42))
        & (array[at] >>> shifts)
        & (array[at + 1] >>> (shifts >>> 6))
        & (array[at + 2] >>> (shifts >>> 12))
        & (array[at + 3] >>> (shifts >>> 18))
        & (array[at + 4] >>> (shifts >>> 24))
        & (array[at + 5] >>> (shifts >>> 30))
        & (array[at + 6] >>> (shifts >>> 36));
  }

  @Override
  public void set(long index, long value) {
    array[(int) index + pad] = value;
  }

  @Override
  public void gather(long[] indexes, int count, long[] values) {
    for (int i = 0; i < count; i++) {
      values[i] = peek(indexes[i]);
    }
  }

  @Override
  public void read(long from, long[] values, int offset, int count) {
    System.arraycopy(array, (int) from + pad, values, offset, count);
  }

  @Override
  public void write(long from, long[] values, int offset, int count) {
    System.arraycopy(values, offset, array, (int) from + pad, count);
  }

  @Override
  public void stream(long from, ByteBuffer out) {
    out.asLongBuffer().put(array, (int) from + pad, out.remaining() / Long.BYTES);
    out.position(out.limit());
  }

  @Override
  public void combine(WordOp op, long at, Words other, long from, long count) {
    if (other instanceof ArrayWords that && at == from && pad == that.pad) {
      op.apply(array, that.array, (int) at + pad, (int) (at + count) + pad);
    } else {
      super.combine(op, at, other, from, count);
    }
  }

  @Override
  public long bitCount() {
    return bitCount(array, pad, array.length);
  }

  static long bitCount(long[] words, int from, int to) {
    // Memory delivers four streams faster than one.
    int quarter = (to - from) / 4;
    long bits = 0;
    for (int i = from; i < from + quarter; i++) {
      bits +=
          Long.bitCount(words[i])
              + Long.bitCount(words[i + quarter])
              + Long.bitCount(words[i + 2 * quarter])
              + Long.bitCount(words[i + 3 * quarter]);
    }
    for (int i = from + 4 * quarter; i < to; i++) {
      bits += Long.bitCount(words[i]);
    }
    return bits;
  }
}
