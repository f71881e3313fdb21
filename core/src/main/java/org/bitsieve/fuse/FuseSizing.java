package org.bitsieve.fuse;

import org.bitsieve.internal.filter.Rates;

/**
 * How a number of keys is cut into shards of one to two million, by the top bits of their hashes.
 * All shards are planned alike, so the size is known before any key is.
 */
record FuseSizing(int width, int shardBits, int segmentBits, long starts) {
  static final int MAX_WIDTH = 63;
  static final int MAX_SHARD_BITS = 20;

  private static final long MIN_SHARD_KEYS = 1_000_000;

  static FuseSizing of(long keys, double fpp) {
    int width = Math.max(1, -Math.getExponent(Rates.budget(keys, fpp)));
    if (width > MAX_WIDTH) {
      throw new IllegalArgumentException("a rate of " + fpp + " needs too wide a fingerprint");
    }
    int shardBits = Math.max(0, Long.SIZE - 1 - Long.numberOfLeadingZeros(keys / MIN_SHARD_KEYS));
    if (shardBits > MAX_SHARD_BITS || (double) keys * width > 0x1p46) {
      throw Rates.tooLarge(keys);
    }
    double mean = Math.scalb((double) keys, -shardBits);
    // The paper's overhead has slack of its own, so two deviations cover the fuller shards.
    double most = shardBits == 0 ? mean : mean + 2 * Math.sqrt(mean);
    int segmentBits = Shard.segmentBits(most);
    return new FuseSizing(width, shardBits, segmentBits, Shard.starts(most, segmentBits));
  }

  int shards() {
    return 1 << shardBits;
  }

  /** One more word follows the shards, so that any slot can be read as two words. */
  long words() {
    return shards() * new Shard(starts, segmentBits, 1).words(width) + 1;
  }
}
