package org.bitsieve.formats;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.bitsieve.spi.WordArray;
import org.bitsieve.store.InvalidFileException;
import org.bitsieve.store.Workspace;

/**
 * A RedisBloom Bloom filter, read from the chunks of its {@code BF.SCANDUMP}. It gives the same
 * answers as the original.
 */
public final class RedisBloomFilter extends ForeignFilter {
  private static final long MULTIPLIER = 0xC6A4A7935BD1E995L;
  private static final int SHIFT = 47;

  private final RedisBloomHeader header;
  private final WordArray[] tables;

  private RedisBloomFilter(RedisBloomHeader header, WordArray[] tables, double fpp) {
    super("redisbloom", header.items(), header.dataBytes(), fpp);
    this.header = header;
    this.tables = tables;
  }

  /**
   * Reads exactly {@link RedisBloomHeader#dataBytes} bytes: the chunks after the header, joined in
   * order. A layer is allocated before it is read, so first check that you really have that many
   * bytes.
   */
  public static RedisBloomFilter read(
      RedisBloomHeader header, InputStream data, Workspace workspace) throws IOException {
    WordArray[] tables = new WordArray[header.layers.size()];
    double passesNone = 0;
    for (int i = 0; i < tables.length; i++) {
      RedisBloomHeader.Layer layer = header.layers.get(i);
      tables[i] = readTable(layer.bytes(), data, workspace);
      double fill = (double) tables[i].bitCount() / (Byte.SIZE * layer.bytes());
      passesNone += Math.log1p(-Math.pow(fill, layer.hashes()));
    }
    return new RedisBloomFilter(header, tables, -Math.expm1(passesNone));
  }

  private static WordArray readTable(long bytes, InputStream data, Workspace workspace)
      throws IOException {
    WordArray table = WordArray.allocate((bytes + Long.BYTES - 1) / Long.BYTES, workspace);
    long[] stride = new long[table.strideAt(0)];
    for (long from = 0; from < table.length(); from += WordArray.STRIDE) {
      byte[] part = new byte[Long.BYTES * table.strideAt(from)];
      int wanted = (int) Math.min(part.length, bytes - Long.BYTES * from);
      if (data.readNBytes(part, 0, wanted) < wanted) {
        throw new InvalidFileException("RedisBloom dump", "it is cut short");
      }
      ByteBuffer.wrap(part)
          .order(LITTLE_ENDIAN)
          .asLongBuffer()
          .get(stride, 0, table.strideAt(from));
      table.write(from, stride, 0, table.strideAt(from));
    }
    return table;
  }

  public RedisBloomHeader header() {
    return header;
  }

  /** Writes what {@link #read} takes, which leaves out the header. */
  @Override
  public void writeTo(OutputStream out) throws IOException {
    long[] stride = new long[WordArray.STRIDE];
    ByteBuffer part = ByteBuffer.allocate(Long.BYTES * WordArray.STRIDE).order(LITTLE_ENDIAN);
    for (int i = 0; i < tables.length; i++) {
      long bytes = header.layers.get(i).bytes();
      for (long from = 0; from < tables[i].length(); from += WordArray.STRIDE) {
        tables[i].read(from, stride, 0, tables[i].strideAt(from));
        part.asLongBuffer().put(stride);
        out.write(part.array(), 0, (int) Math.min(part.capacity(), bytes - Long.BYTES * from));
      }
    }
    out.flush();
  }

  @Override
  public boolean mightContain(byte[] key, int offset, int length) {
    ByteBuffer item = ByteBuffer.wrap(key, offset, length).slice().order(LITTLE_ENDIAN);
    long first = murmur64A(item, MULTIPLIER);
    long step = murmur64A(item, first);
    for (int i = tables.length - 1; i >= 0; i--) {
      if (hasAll(tables[i], header.layers.get(i), first, step)) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasAll(
      WordArray table, RedisBloomHeader.Layer layer, long first, long step) {
    for (int i = 0; i < layer.hashes(); i++) {
      long bit = Long.remainderUnsigned(first + i * step, Byte.SIZE * layer.bytes());
      if (((table.get(bit >>> 6) >>> bit) & 1) == 0) {
        return false;
      }
    }
    return true;
  }

  /** The libraries that have this hash take only a 32-bit seed. */
  private static long murmur64A(ByteBuffer item, long seed) {
    int length = item.limit();
    int whole = length & -Long.BYTES;
    long hash = seed ^ (length * MULTIPLIER);
    for (int at = 0; at < whole; at += Long.BYTES) {
      long word = item.getLong(at) * MULTIPLIER;
      hash = (hash ^ ((word ^ (word >>> SHIFT)) * MULTIPLIER)) * MULTIPLIER;
    }
    for (int at = whole; at < length; at++) {
      hash ^= (item.get(at) & 0xFFL) << (Byte.SIZE * (at - whole));
    }
    hash *= whole < length ? MULTIPLIER : 1;
    hash = (hash ^ (hash >>> SHIFT)) * MULTIPLIER;
    return hash ^ (hash >>> SHIFT);
  }
}
