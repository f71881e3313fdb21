package org.bitsieve.server.keyspace;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.Duration;
import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.server.resp.RespRequest;
import org.bitsieve.spi.Filters;

/**
 * What a filter was asked to be.
 *
 * @param expansion 0 if it does not grow
 * @param ttlMillis how long its items last, or 0 for ever
 * @param bucketSize kept only for CF.INFO to repeat, as is {@code maxIterations}
 */
public record FilterConfig(
    Family family,
    long capacity,
    double error,
    int expansion,
    long ttlMillis,
    int bucketSize,
    int maxIterations) {
  public static final int MAX_BUCKET_SIZE = 255;
  public static final int MAX_ITERATIONS = 65535;
  public static final int MAX_EXPANSION = 32768;
  private static final double MAX_ERROR = 0.25;

  /** The best that RedisBloom's 8-bit fingerprints give a full filter. */
  private static final double CUCKOO_ERROR = 1.0 / 128;

  public FilterConfig {
    if (capacity < 1
        || !(error > 0 && error < 1)
        || expansion < 0
        || expansion > MAX_EXPANSION
        || ttlMillis < 0
        || (family == Family.CUCKOO && (bucketSize < 1 || ttlMillis > 0))) {
      throw new IllegalArgumentException("a filter's settings are impossible");
    }
  }

  public static FilterConfig bloom(long capacity, double error, int expansion, long ttlMillis) {
    return new FilterConfig(Family.BLOOM, capacity, error, expansion, ttlMillis, 0, 0);
  }

  /** Rounds the expansion up to a power of two, as RedisBloom does. */
  public static FilterConfig cuckoo(
      long capacity, int expansion, int bucketSize, int maxIterations) {
    int rounded = expansion == 0 ? 0 : Integer.highestOneBit(2 * expansion - 1);
    return new FilterConfig(
        Family.CUCKOO, capacity, CUCKOO_ERROR, rounded, 0, bucketSize, maxIterations);
  }

  /** Reads a word of a request as a Bloom filter's error rate. */
  public static double errorRate(
      RespRequest request, int index, String unreadable, String outOfRange) {
    double error = request.decimal(index, unreadable);
    if (error <= 0 || error >= 1) {
      throw new RespException(outOfRange);
    }
    return Math.min(error, MAX_ERROR);
  }

  public static FilterConfig read(DataInputStream in) throws IOException {
    return new FilterConfig(
        Family.read(in),
        in.readLong(),
        in.readDouble(),
        in.readInt(),
        in.readLong(),
        in.readInt(),
        in.readInt());
  }

  public void write(DataOutputStream out) throws IOException {
    out.writeByte(family.code);
    out.writeLong(capacity);
    out.writeDouble(error);
    out.writeInt(expansion);
    out.writeLong(ttlMillis);
    out.writeInt(bucketSize);
    out.writeInt(maxIterations);
  }

  public MutableHashFilter create(Keyspace keys, long seed, boolean rotates) {
    if (kind() == Kind.SCALABLE) {
      return Filters.mergeableScalable(
          capacity, error, KeyHasher.DEFAULT.withSeed(seed), rotates, keys.workspace());
    }
    FilterSpec spec =
        FilterSpec.of(kind())
            .withKeys(capacity)
            .withFpp(error)
            .withHasher(KeyHasher.DEFAULT.withSeed(seed))
            .withWorkspace(keys.workspace());
    if (kind().has(Kind.Option.TTL)) {
      spec = spec.withTtl(Duration.ofMillis(ttlMillis));
    }
    if (kind().has(Kind.Option.GROWTH) && expansion > 0) {
      spec = spec.withGrowth();
    }
    return spec.create(MutableHashFilter.class);
  }

  boolean isFixedBloom() {
    return family == Family.BLOOM && ttlMillis == 0 && expansion == 0;
  }

  /** Returns the kind that serves these settings of RedisBloom's. */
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
