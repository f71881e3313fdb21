package org.bitsieve.internal.disk;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;

/** Estimates the number of distinct hashes, in 64 KiB. Thread-safe. */
public final class DistinctHashes {
  private static final int PRECISION = 16;

  /** UltraLogLog's standard error is 0.782 / sqrt(registers), which is 0.3% here. */
  public static final double STANDARD_ERROR = 0.782 / Math.sqrt(1 << PRECISION);

  private final UltraLogLog sketch = UltraLogLog.create(PRECISION);

  public synchronized void add(long[] hashes, int count) {
    for (int i = 0; i < count; i++) {
      sketch.add(hashes[i]);
    }
  }

  public synchronized double estimate() {
    return sketch.getDistinctCountEstimate();
  }

  /** Returns an upper bound on the distinct hashes: their estimate plus about 2%. */
  public long bound() {
    return (long) Math.ceil(1.02 * estimate()) + 8;
  }
}
