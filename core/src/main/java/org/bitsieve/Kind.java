package org.bitsieve;

import java.util.Locale;
import java.util.Optional;

/** The kinds of filter. */
public enum Kind {
  /** {@link org.bitsieve.bloom.BloomFilter}: the fastest; fixed capacity; merges. */
  BLOOM,
  /** {@link org.bitsieve.composite.ScalableBloomFilter}: grows. */
  SCALABLE,
  /** {@link org.bitsieve.bloom.ClassicBloomFilter}: the smallest that takes adds; merges. */
  CLASSIC,
  /** {@link org.bitsieve.bitmap.Bitmap}: an exact set of integers. */
  BITMAP,
  /** {@link org.bitsieve.exact.ExactIndex}: an exact, immutable set of any keys, on disk. */
  EXACT;

  /** Tells whether it has no false positives. */
  public boolean isExact() {
    return this == BITMAP || this == EXACT;
  }

  /** Returns the kind that files and the command line call by this name. */
  public static Optional<Kind> named(String name) {
    for (Kind kind : values()) {
      if (kind.toString().equals(name)) {
        return Optional.of(kind);
      }
    }
    return Optional.empty();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
