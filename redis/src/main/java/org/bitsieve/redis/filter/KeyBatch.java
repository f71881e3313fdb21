package org.bitsieve.redis.filter;

import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;

/** A caller's batch of keys, of which any part can be hashed as any generation needs. */
public record KeyBatch(int size, Slicer slicer) {
  /** The most keys in one pipeline. */
  static final int MAX_STEP = 1 << 13;

  interface Slicer {
    void hash(KeyHasher hasher, int from, long[] hashes);
  }

  public static KeyBatch of(long[] keys) {
    return new KeyBatch(
        keys.length, (hasher, from, hashes) -> hasher.hash(keys, from, hashes.length, hashes));
  }

  public static KeyBatch of(ByteSlices keys) {
    return new KeyBatch(
        keys.size(), (hasher, from, hashes) -> hasher.hash(keys, from, hashes.length, hashes));
  }

  public static KeyBatch of(byte[] key, int offset, int length) {
    return new KeyBatch(1, (hasher, from, hashes) -> hashes[0] = hasher.hash(key, offset, length));
  }

  /** Returns the keys from an index on, as many as one pipeline takes. */
  KeyBatch step(int from) {
    return part(from, Math.min(MAX_STEP, size - from));
  }

  KeyBatch part(int from, int count) {
    return new KeyBatch(
        count, (hasher, start, hashes) -> slicer.hash(hasher, from + start, hashes));
  }

  long[] hashes(KeyHasher hasher) {
    long[] hashes = new long[size];
    slicer.hash(hasher, 0, hashes);
    return hashes;
  }
}
