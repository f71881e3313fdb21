package org.bitsieve.exact;

import org.bitsieve.internal.disk.DistinctHashes;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;

/**
 * Estimates the number of distinct keys in 64 KiB of memory, with an UltraLogLog sketch. Use it
 * where {@link SetOperation#count} would take too long. Thread-safe.
 */
public final class DistinctEstimator {
  private final KeyHasher hasher;
  private final DistinctHashes sketch = new DistinctHashes();

  public DistinctEstimator(KeyHasher hasher) {
    this.hasher = hasher;
  }

  public void add(ByteSlices keys) {
    long[] hashes = new long[keys.size()];
    if (hasher.type() == null) {
      hasher.hash(keys, 0, hashes.length, hashes);
    } else {
      KeyHasher.DEFAULT.hash(hasher.normalize(keys), 0, hashes.length, hashes);
    }
    sketch.add(hashes, hashes.length);
  }

  public long estimate() {
    return Math.round(sketch.estimate());
  }

  /** Returns the standard error, as a fraction of the estimate. */
  public double standardError() {
    return DistinctHashes.STANDARD_ERROR;
  }
}
