package org.bitsieve.server.keyspace;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.bitsieve.composite.ScalableBloomFilter;
import org.bitsieve.formats.RedisBloomFilter;
import org.bitsieve.formats.RedisBloomHeader;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.spi.Filters;

/**
 * A dump that RedisBloom made. Its filter stays frozen, as its hash is not ours, and new items go
 * into one of our own beside it.
 */
record RedisBloomDump(RedisBloomHeader header) implements DumpFormat {
  private static final long MIN_CAPACITY = 1000;

  @Override
  public long announcedBytes() {
    return header.dataBytes();
  }

  /** An iterator is one more than the place where its chunk ends. */
  @Override
  public Piece place(long iterator, byte[] chunk) {
    return new Piece(0, header.dataBytes(), iterator - 1 - chunk.length, ByteBuffer.wrap(chunk));
  }

  @Override
  public FilterEntry decode(DataInputStream in, Keyspace keys, long seed) throws IOException {
    RedisBloomFilter old = RedisBloomFilter.read(header, in, keys.workspace());
    long capacity = Math.max(MIN_CAPACITY, Math.min(header.items(), header.dataBytes()) / 4);
    // New items get what the old ones leave of the rate; but some, and enough to grow on.
    double left = Math.max(header.error() - old.expectedFpp(), header.error() / 16);
    double rate = Math.max(left, 0x1p20 * Filters.lowestRate(capacity));
    return new FilterEntry(
        FilterConfig.bloom(header.capacity(), header.error(), header.expansion(), 0),
        ScalableBloomFilter.create(
            capacity, rate, KeyHasher.DEFAULT.withSeed(seed), keys.workspace()),
        old);
  }
}
