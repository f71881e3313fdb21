package org.bitsieve.redis;

import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;

/** A caller's batch of keys, of which any part can be hashed as any generation needs. */
record KeyBatch(int size, Slicer slicer) {
  /** The most keys in one pipeline. */
  static final int MAX_STEP = 1 << 13;

  interface Slicer {
    void hash(KeyHasher hasher, int from, long[] hashes);
  }

  static KeyBatch of(long[] keys) {
    return new KeyBatch(
        keys.length, (hasher, from, hashes) -> hasher.hash(keys, from, hashes.length, hashes));
  }

  static KeyBatch of(ByteSlices keys) {
    return new KeyBatch(
        keys.size(), (hasher, from, hashes) -> hasher.hash(keys, from, hashes.length, hashes));
  }

  static KeyBatch of(byte[] key, int offset, int length) {
    return new KeyBatch(1, (hasher, from, hashes) -> hashes[0] = hasher.hash(key, offset, length));
  }

  Session.Keys part(int from, int count) {
    return hasher -> {
      long[] hashes = new long[count];
      slicer.hash(hasher, from, hashes);
      return hashes;
    };
  }
}
