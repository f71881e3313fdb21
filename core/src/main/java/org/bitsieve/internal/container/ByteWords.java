package org.bitsieve.internal.container;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Set;

/** Words on the heap as bytes, from which one load reads a bit field wherever it starts. */
public final class ByteWords extends Words {
  static final int MAX_WORDS = Integer.MAX_VALUE / Long.BYTES - 2;

  /** The types of section whose words hold bit fields. */
  static final Set<String> SECTIONS = Set.of("slots", "segment", "fuse");

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private final byte[] bytes;

  ByteWords(int length) {
    super(length);
    bytes = new byte[length * Long.BYTES];
  }

  @Override
  public boolean test(Probe probe, long key) {
    return probe.test(this, key);
  }

  @Override
  public long peek(long index) {
    return (long) LONGS.get(bytes, (int) index << 3);
  }

  @Override
  public long peekField(long position) {
    return (long) LONGS.get(bytes, (int) (position >>> 3)) >>> (position & 7);
  }

  @Override
  public void set(long index, long value) {
    LONGS.set(bytes, (int) index << 3, value);
  }

  @Override
  public void setBits(long position, long mask, long value) {
    if (mask >>> FIELD_BITS != 0) {
      super.setBits(position, mask, value);
      return;
    }
    int at = (int) (position >>> 3);
    LONGS.set(
        bytes,
        at,
        ((long) LONGS.get(bytes, at) & ~(mask << (position & 7))) | value << (position & 7));
  }

  @Override
  public void gather(long[] indexes, int count, long[] values) {
    for (int i = 0; i < count; i++) {
      values[i] = peek(indexes[i]);
    }
  }

  private LongBuffer from(long index) {
    return ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).asLongBuffer().position((int) index);
  }

  @Override
  public void read(long from, long[] values, int offset, int count) {
    from(from).get(values, offset, count);
  }

  @Override
  public void write(long from, long[] values, int offset, int count) {
    from(from).put(values, offset, count);
  }

  @Override
  public void stream(long from, ByteBuffer out) {
    out.put(bytes, (int) from << 3, out.remaining());
  }
}
