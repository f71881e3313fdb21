package org.bitsieve.fuse;

import org.bitsieve.internal.base.Mix;

/**
 * The shape of one shard of a binary fuse filter with four probes (Graf and Lemire, arXiv
 * 2201.01174). A key has a slot in each of four segments in a row, and they XOR to its fingerprint.
 *
 * @param starts how many segments a key's first slot may lie in; three more follow them
 * @param multiplier an odd number that chooses the other three slots; a failed build tries another
 */
record Shard(long starts, int segmentBits, long multiplier) {
  static final int PROBES = 4;
  static final int MAX_SEGMENT_BITS = 13;

  /** Returns the paper's segment length for a number of keys. */
  static int segmentBits(double keys) {
    double bits = Math.floor(StrictMath.log(Math.max(keys, 2)) / StrictMath.log(2.91) - 0.5);
    return (int) Math.max(0, Math.min(MAX_SEGMENT_BITS, bits));
  }

  /** Returns the paper's number of segments for a number of keys, less the last three. */
  static long starts(double keys, int segmentBits) {
    double overhead = 0.77 + 0.305 * StrictMath.log(600_000) / StrictMath.log(Math.max(keys, 2));
    double segments = Math.ceil(keys * Math.max(1.075, overhead) / (1 << segmentBits));
    return Math.max(1, (long) segments - (PROBES - 1));
  }

  long slots() {
    return (starts + PROBES - 1) << segmentBits;
  }

  long words(int width) {
    return (slots() * width + 63) / 64;
  }

  /** The first slot rises with the hash, so a build that takes keys in order stays in the cache. */
  static long firstSlot(long hashInShard, long starts, int segmentBits) {
    return Mix.reduce(hashInShard, starts << segmentBits);
  }

  /** Returns slot 1, 2 or 3, from the first and the hash times the multiplier. */
  static long laterSlot(long first, long mixed, int probe, int segmentBits) {
    long within = (mixed >>> (Long.SIZE - MAX_SEGMENT_BITS * probe)) & ((1L << segmentBits) - 1);
    return (first + ((long) probe << segmentBits)) ^ within;
  }

  static long fingerprint(long hash, int width) {
    return (hash * Mix.GOLDEN) >>> (Long.SIZE - width);
  }
}
