package org.bitsieve;

import static org.bitsieve.Need.ADDS;
import static org.bitsieve.Need.EXACTNESS;
import static org.bitsieve.Need.EXPIRY;
import static org.bitsieve.Need.GROWTH;
import static org.bitsieve.Need.MERGING;
import static org.bitsieve.Need.REMOVAL;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.bitsieve.bitmap.Bitmap;
import org.bitsieve.bitmap.BitmapKind;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.bloom.BloomKinds;
import org.bitsieve.bloom.ClassicBloomFilter;
import org.bitsieve.bloom.CountingBloomFilter;
import org.bitsieve.composite.CompositeKinds;
import org.bitsieve.composite.ExpiringFilter;
import org.bitsieve.composite.LayeredFilter;
import org.bitsieve.composite.ScalableBloomFilter;
import org.bitsieve.cuckoo.CuckooFilter;
import org.bitsieve.cuckoo.CuckooKind;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.exact.ExactKind;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.MergeableFilter;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.filter.RemovableFilter;
import org.bitsieve.fuse.FuseFilter;
import org.bitsieve.fuse.FuseKind;
import org.bitsieve.internal.filter.Definition;

/** The kinds of filter. */
public enum Kind {
  /** {@link BloomFilter}: the fastest. */
  BLOOM,
  /** {@link ScalableBloomFilter}: grows past its capacity. */
  SCALABLE,
  /** {@link ClassicBloomFilter}: the textbook Bloom filter. */
  CLASSIC,
  /** {@link CountingBloomFilter}: can remove keys, and can be merged. */
  COUNTING,
  /** {@link CuckooFilter}: small, and its keys can be removed. */
  CUCKOO,
  /** {@link FuseFilter}: the smallest, for a fixed list. */
  FUSE,
  /** {@link LayeredFilter}: mostly on disk. */
  LAYERED,
  /** {@link ExpiringFilter}: forgets keys after a time. */
  EXPIRING,
  /** {@link Bitmap}: an exact set of integers. */
  BITMAP,
  /** {@link ExactIndex}: an exact set of any keys, on disk; a change appends to it. */
  EXACT,
  /** A fixed Bloom filter in shards, as {@code bitsieve-spark} builds it. */
  SHARDED;

  /** A setting that only some kinds have. */
  public enum Option {
    /** Whether it grows past its capacity. */
    GROWTH,
    /** How long keys last, and by which clock. */
    TTL,
    /** The lowest and the highest key. */
    RANGE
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

  /** A switch, so that a program loads only the kinds that it uses. */
  Definition definition() {
    return switch (this) {
      case BLOOM -> BloomKinds.bloom();
      case SCALABLE -> CompositeKinds.scalable();
      case CLASSIC -> BloomKinds.classic();
      case COUNTING -> BloomKinds.counting();
      case CUCKOO -> CuckooKind.cuckoo();
      case FUSE -> FuseKind.fuse();
      case LAYERED -> CompositeKinds.layered();
      case EXPIRING -> CompositeKinds.expiring();
      case BITMAP -> BitmapKind.bitmap();
      case EXACT -> ExactKind.exact();
      case SHARDED -> CompositeKinds.sharded();
    };
  }

  /** Tells whether every filter of this kind implements a type, such as {@code RemovableFilter}. */
  public boolean is(Class<? extends Filter> type) {
    return type.isAssignableFrom(definition().type());
  }

  public boolean isKindOf(Filter filter) {
    return toString().equals(filter.kind());
  }

  /** Tells whether a {@link FilterSpec} of this kind takes an option. */
  public boolean has(Option option) {
    return switch (option) {
      case GROWTH -> this == SCALABLE || this == CUCKOO;
      case TTL -> this == EXPIRING;
      case RANGE -> this == BITMAP;
    };
  }

  boolean has(Definition.Trait trait) {
    return definition().traits().contains(trait);
  }

  /** Returns what this kind can do besides lookups. */
  public Set<Need> abilities() {
    Set<Need> abilities = EnumSet.allOf(Need.class);
    abilities.removeIf(need -> !can(need));
    return abilities;
  }

  private boolean can(Need need) {
    // With all its keys at hand, it can take any change.
    boolean hasKeys = has(Definition.Trait.KEYS_ON_DISK);
    return switch (need) {
      case ADDS -> hasKeys || is(MutableFilter.class);
      case REMOVAL -> hasKeys || is(RemovableFilter.class);
      case MERGING -> hasKeys || is(MergeableFilter.class);
      case GROWTH -> hasKeys || has(Definition.Trait.GROWS);
      case EXPIRY -> has(Option.TTL);
      case EXACTNESS -> has(Definition.Trait.EXACT);
      case FIXED_LIST, ONLY_COUNT -> false;
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
