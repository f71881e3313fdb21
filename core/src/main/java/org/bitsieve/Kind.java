package org.bitsieve;

import static org.bitsieve.Need.ADDS;
import static org.bitsieve.Need.EXACTNESS;
import static org.bitsieve.Need.EXPIRY;
import static org.bitsieve.Need.GROWTH;
import static org.bitsieve.Need.MERGING;
import static org.bitsieve.Need.REMOVAL;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** The kinds of filter. */
public enum Kind {
  /** {@link org.bitsieve.bloom.BloomFilter}: the fastest. */
  BLOOM,
  /** {@link org.bitsieve.composite.ScalableBloomFilter}: grows. */
  SCALABLE,
  /** {@link org.bitsieve.bloom.ClassicBloomFilter}: the textbook Bloom filter. */
  CLASSIC,
  /** {@link org.bitsieve.bloom.CountingBloomFilter}: removes and merges. */
  COUNTING,
  /** {@link org.bitsieve.cuckoo.CuckooFilter}: removes, in little memory. */
  CUCKOO,
  /** {@link org.bitsieve.fuse.FuseFilter}: the smallest, for a fixed list. */
  FUSE,
  /** {@link org.bitsieve.composite.LayeredFilter}: mostly on disk. */
  LAYERED,
  /** {@link org.bitsieve.composite.ExpiringFilter}: forgets. */
  EXPIRING,
  /** {@link org.bitsieve.bitmap.Bitmap}: an exact set of integers. */
  BITMAP,
  /** {@link org.bitsieve.exact.ExactIndex}: an exact, immutable set of any keys, on disk. */
  EXACT;

  /** Returns the kind that files and the command line call by this name. */
  public static Optional<Kind> named(String name) {
    for (Kind kind : values()) {
      if (kind.toString().equals(name)) {
        return Optional.of(kind);
      }
    }
    return Optional.empty();
  }

  /** Returns what it can do besides answering. */
  public Set<Need> abilities() {
    Set<Need> abilities = EnumSet.noneOf(Need.class);
    abilities.addAll(
        switch (this) {
          case BLOOM, CLASSIC, LAYERED -> List.of(ADDS, MERGING);
          case SCALABLE -> List.of(ADDS, GROWTH);
          case COUNTING -> List.of(ADDS, REMOVAL, MERGING);
          case CUCKOO -> List.of(ADDS, REMOVAL, GROWTH);
          case FUSE -> List.<Need>of();
          case EXPIRING -> List.of(ADDS, GROWTH, EXPIRY);
          case BITMAP -> List.of(ADDS, REMOVAL, GROWTH, MERGING, EXACTNESS);
          case EXACT -> List.of(EXACTNESS);
        });
    return abilities;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
