package org.bitsieve;

import java.util.OptionalLong;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.bloom.ClassicBloomFilter;
import org.bitsieve.composite.ScalableBloomFilter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.filter.Plan;
import org.bitsieve.filter.internal.Rates;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/** Describes a filter of any kind, to plan it or to build it from keys in bulk. Immutable. */
public final class FilterSpec {
  private final Kind kind;
  private final OptionalLong keys;
  private final double fpp;
  private final KeyHasher hasher;
  private final Workspace workspace;

  private FilterSpec(
      Kind kind, OptionalLong keys, double fpp, KeyHasher hasher, Workspace workspace) {
    this.kind = kind;
    this.keys = keys;
    this.fpp = fpp;
    this.hasher = hasher;
    this.workspace = workspace;
  }

  /** Describes a filter with a rate of 1%, sized for the keys that it is built from. */
  public static FilterSpec of(Kind kind) {
    return new FilterSpec(
        kind, OptionalLong.empty(), 0.01, KeyHasher.DEFAULT, Workspace.defaults());
  }

  /** Sets the number of distinct keys to size it for. */
  public FilterSpec withKeys(long keys) {
    return new FilterSpec(kind, OptionalLong.of(keys), fpp, hasher, workspace);
  }

  /** Sets the false-positive rate that it must not pass. */
  public FilterSpec withFpp(double fpp) {
    return new FilterSpec(kind, keys, fpp, hasher, workspace);
  }

  /** Sets the seed and the key options. */
  public FilterSpec withHasher(KeyHasher hasher) {
    return new FilterSpec(kind, keys, fpp, hasher, workspace);
  }

  /** Sets the memory budget and the temporary folder. */
  public FilterSpec withWorkspace(Workspace workspace) {
    return new FilterSpec(kind, keys, fpp, hasher, workspace);
  }

  /**
   * Returns the size and rate of the filter, allocating nothing.
   *
   * @throws IllegalStateException if the number of keys was not given
   */
  public Plan plan() {
    return plan(keys.orElseThrow(() -> new IllegalStateException("a plan needs withKeys")));
  }

  private Plan plan(long capacity) {
    return switch (kind) {
      case BLOOM -> BloomFilter.plan(capacity, fpp);
      case SCALABLE -> ScalableBloomFilter.plan(capacity, fpp);
      case CLASSIC -> ClassicBloomFilter.plan(capacity, fpp);
    };
  }

  /**
   * Starts a build. When the number of keys was not given, their hashes wait in the temporary
   * folder, 8 bytes each, and the filter is then fitted to them with about 2% to spare.
   */
  public FilterBuilder builder() {
    if (keys.isPresent()) {
      return create(keys.getAsLong()).bulk();
    }
    // Refuses an impossible rate now, not after all the keys have been read.
    Rates.budget(1, fpp);
    return new FittingBuilder(hasher, workspace, this::create);
  }

  private MutableHashFilter create(long capacity) {
    return switch (kind) {
      case BLOOM -> BloomFilter.create(capacity, fpp, hasher, workspace);
      case SCALABLE -> ScalableBloomFilter.create(capacity, fpp, 2, hasher, workspace);
      case CLASSIC -> ClassicBloomFilter.create(capacity, fpp, hasher, workspace);
    };
  }
}
