package org.bitsieve.server;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.Duration;
import org.bitsieve.Kind;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.composite.ExpiringFilter;
import org.bitsieve.composite.ScalableBloomFilter;
import org.bitsieve.cuckoo.CuckooFilter;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.key.KeyHasher;

/**
 * What a filter was asked to be.
 *
 * @param expansion 0 if it does not grow
 * @param ttlMillis how long its items last, or 0 for ever
 * @param bucketSize kept only for CF.INFO to repeat, as is {@code maxIterations}
 */
record Recipe(
    Family family,
    long capacity,
    double error,
    int expansion,
    long ttlMillis,
    int bucketSize,
    int maxIterations) {
  static final int MAX_EXPANSION = 32768;

  /** The best that RedisBloom's 8-bit fingerprints give a full filter. */
  private static final double CUCKOO_ERROR = 1.0 / 128;

  Recipe {
    if (capacity < 1
        || !(error > 0 && error < 1)
        || expansion < 0
        || expansion > MAX_EXPANSION
        || ttlMillis < 0
        || (family == Family.CUCKOO && (bucketSize < 1 || ttlMillis > 0))) {
      throw new IllegalArgumentException("a filter's settings are impossible");
    }
  }

  static Recipe bloom(long capacity, double error, int expansion, long ttlMillis) {
    return new Recipe(Family.BLOOM, capacity, error, expansion, ttlMillis, 0, 0);
  }

  static Recipe cuckoo(long capacity, int expansion, int bucketSize, int maxIterations) {
    return new Recipe(
        Family.CUCKOO, capacity, CUCKOO_ERROR, expansion, 0, bucketSize, maxIterations);
  }

  static Recipe read(DataInputStream in) throws IOException {
    return new Recipe(
        Family.read(in),
        in.readLong(),
        in.readDouble(),
        in.readInt(),
        in.readLong(),
        in.readInt(),
        in.readInt());
  }

  void write(DataOutputStream out) throws IOException {
    out.writeByte(family.code);
    out.writeLong(capacity);
    out.writeDouble(error);
    out.writeInt(expansion);
    out.writeLong(ttlMillis);
    out.writeInt(bucketSize);
    out.writeInt(maxIterations);
  }

  MutableHashFilter create(Keyspace keys) {
    // Layers of one size would make lookups slow in step with the number of items.
    int growth = expansion == 0 ? 0 : Math.max(2, expansion);
    KeyHasher hasher = KeyHasher.DEFAULT;
    return switch (kind()) {
      case CUCKOO -> CuckooFilter.create(capacity, error, growth, hasher, keys.workspace());
      case BLOOM -> BloomFilter.create(capacity, error, hasher, keys.workspace());
      case EXPIRING ->
          ExpiringFilter.create(
              capacity, error, Duration.ofMillis(ttlMillis), keys.clock, hasher, keys.workspace());
      default -> ScalableBloomFilter.create(capacity, error, growth, hasher, keys.workspace());
    };
  }

  Kind kind() {
    if (family == Family.CUCKOO) {
      return Kind.CUCKOO;
    }
    if (ttlMillis > 0) {
      return Kind.EXPIRING;
    }
    return expansion == 0 ? Kind.BLOOM : Kind.SCALABLE;
  }
}
