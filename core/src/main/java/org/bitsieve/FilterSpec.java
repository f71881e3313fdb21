package org.bitsieve;

import java.time.Duration;
import java.time.InstantSource;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.bitsieve.bitmap.Bitmap;
import org.bitsieve.bitmap.DenseBitmap;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.bloom.ClassicBloomFilter;
import org.bitsieve.bloom.CountingBloomFilter;
import org.bitsieve.composite.ExpiringFilter;
import org.bitsieve.composite.LayeredFilter;
import org.bitsieve.composite.ScalableBloomFilter;
import org.bitsieve.cuckoo.CuckooFilter;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.filter.Plan;
import org.bitsieve.filter.internal.Rates;
import org.bitsieve.fuse.FuseFilter;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * Describes a filter of any kind, to plan it or to build it from keys in bulk. A kind ignores the
 * settings that do not concern it. Immutable.
 */
public final class FilterSpec {
  private final Settings settings;

  private record Range(long min, long max) {}

  /** Changed only before a spec holds it. */
  private static final class Settings {
    Kind kind = Kind.BLOOM;
    @Nullable Long keys;
    double fpp = 0.01;
    KeyHasher hasher = KeyHasher.DEFAULT;
    Workspace workspace = Workspace.defaults();
    @Nullable Range range;
    boolean grows;
    @Nullable Duration ttl;
    InstantSource clock = InstantSource.system();
  }

  private FilterSpec(Settings settings) {
    this.settings = settings;
  }

  private FilterSpec with(Consumer<Settings> change) {
    Settings copy = new Settings();
    copy.kind = settings.kind;
    copy.keys = settings.keys;
    copy.fpp = settings.fpp;
    copy.hasher = settings.hasher;
    copy.workspace = settings.workspace;
    copy.range = settings.range;
    copy.grows = settings.grows;
    copy.ttl = settings.ttl;
    copy.clock = settings.clock;
    change.accept(copy);
    return new FilterSpec(copy);
  }

  /** Describes a filter with a rate of 1%, sized for the keys that it is built from. */
  public static FilterSpec of(Kind kind) {
    return new FilterSpec(new Settings()).withKind(kind);
  }

  /** Describes another kind, with the same settings. */
  public FilterSpec withKind(Kind kind) {
    return with(s -> s.kind = kind);
  }

  /** Lets a cuckoo filter grow. One that is fitted to its keys always does. */
  public FilterSpec withGrowth() {
    return with(s -> s.grows = true);
  }

  /** Sets an expiring filter's time to live. */
  public FilterSpec withTtl(Duration ttl) {
    return with(s -> s.ttl = ttl);
  }

  /** Sets an expiring filter's clock. */
  public FilterSpec withClock(InstantSource clock) {
    return with(s -> s.clock = clock);
  }

  public Kind kind() {
    return settings.kind;
  }

  /** Sets the number of distinct keys to size it for. */
  public FilterSpec withKeys(long keys) {
    return with(s -> s.keys = keys);
  }

  /** Sets the false-positive rate that it must not pass. */
  public FilterSpec withFpp(double fpp) {
    return with(s -> s.fpp = fpp);
  }

  /** Sets the seed and the key options. */
  public FilterSpec withHasher(KeyHasher hasher) {
    return with(s -> s.hasher = hasher);
  }

  /** Sets the memory budget and the temporary folder. */
  public FilterSpec withWorkspace(Workspace workspace) {
    return with(s -> s.workspace = workspace);
  }

  /**
   * Makes a bitmap dense, over these values and those between. Without it, the smaller form is
   * built.
   */
  public FilterSpec withRange(long min, long max) {
    return with(s -> s.range = new Range(min, max));
  }

  /**
   * Returns the size and rate of the filter, allocating nothing.
   *
   * @throws IllegalStateException if the number of keys, or a bitmap's range, was not given
   */
  public Plan plan() {
    return switch (settings.kind) {
      case BLOOM -> BloomFilter.plan(keys(), settings.fpp);
      case SCALABLE -> ScalableBloomFilter.plan(keys(), settings.fpp);
      case CLASSIC -> ClassicBloomFilter.plan(keys(), settings.fpp);
      case COUNTING -> CountingBloomFilter.plan(keys(), settings.fpp);
      case CUCKOO -> CuckooFilter.plan(keys(), settings.fpp, cuckooGrowth());
      case FUSE -> FuseFilter.plan(keys(), settings.fpp);
      case LAYERED -> LayeredFilter.plan(keys(), settings.fpp);
      case EXPIRING -> ExpiringFilter.plan(keys(), settings.fpp);
      case BITMAP -> {
        Range range = required(settings.range, "a range");
        yield DenseBitmap.plan(range.min, range.max);
      }
      case EXACT -> ExactIndex.plan(keys());
    };
  }

  private int cuckooGrowth() {
    return settings.grows || settings.keys == null ? 2 : 0;
  }

  boolean hasRange() {
    return settings.range != null;
  }

  private long keys() {
    return required(settings.keys, "the number of keys");
  }

  private <T> T required(@Nullable T value, String what) {
    if (value == null) {
      throw new IllegalStateException("kind " + settings.kind + " needs " + what);
    }
    return value;
  }

  /**
   * Starts a build. When the number of keys was not given, their hashes wait in the temporary
   * folder, 8 bytes each, and the filter is then fitted to them with about 2% to spare.
   */
  public FilterBuilder builder() {
    double fpp = settings.fpp;
    KeyHasher hasher = settings.hasher;
    Workspace workspace = settings.workspace;
    Range range = settings.range;
    return switch (settings.kind) {
      case BLOOM -> sized(keys -> BloomFilter.create(keys, fpp, hasher, workspace));
      case SCALABLE -> sized(keys -> ScalableBloomFilter.create(keys, fpp, 2, hasher, workspace));
      case CLASSIC -> sized(keys -> ClassicBloomFilter.create(keys, fpp, hasher, workspace));
      case COUNTING -> sized(keys -> CountingBloomFilter.create(keys, fpp, hasher, workspace));
      case CUCKOO ->
          sized(keys -> CuckooFilter.create(keys, fpp, cuckooGrowth(), hasher, workspace));
      case FUSE ->
          FuseFilter.builder(settings.keys == null ? 1 : settings.keys, fpp, hasher, workspace);
      case LAYERED -> sized(keys -> LayeredFilter.create(keys, fpp, hasher, workspace));
      case EXPIRING -> {
        Duration ttl = required(settings.ttl, "a time to live");
        yield sized(
            keys -> ExpiringFilter.create(keys, fpp, ttl, settings.clock, hasher, workspace));
      }
      case BITMAP ->
          range == null
              ? Bitmap.builder(workspace)
              : Bitmap.builder(range.min, range.max, workspace);
      case EXACT -> ExactIndex.builder(hasher, workspace);
    };
  }

  private FilterBuilder sized(LongFunction<MutableHashFilter> withCapacity) {
    if (settings.keys != null) {
      return withCapacity.apply(settings.keys).bulk();
    }
    // Refuses an impossible rate now, not after all the keys have been read.
    Rates.budget(1, settings.fpp);
    return new FittingBuilder(settings.hasher, settings.workspace, withCapacity);
  }
}
