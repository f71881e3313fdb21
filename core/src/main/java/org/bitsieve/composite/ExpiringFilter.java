package org.bitsieve.composite;

import java.time.Duration;
import java.time.InstantSource;
import java.util.Set;
import org.bitsieve.filter.FilterKind;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.kind.Definition;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/**
 * A filter that forgets: a key is present for at least its time to live after it was last added,
 * and gone a quarter of that time later. It grows with the keys that arrive.
 *
 * <p>Ages follow the clock, so they survive a save. A clock that steps back expires nothing early;
 * keys then stay longer.
 *
 * <p>Thread-safe, with the promises of {@link org.bitsieve.bloom.BloomFilter}. An add renews a key
 * even when it returns false.
 */
public interface ExpiringFilter extends MutableHashFilter {
  /** Describes this kind. */
  FilterKind KIND =
      Definition.ofHashes(
          LocalExpiringFilter.NAME,
          ExpiringFilter.class,
          Set.of(FilterKind.Option.TTL),
          Set.of(Definition.Trait.GROWS),
          s -> plan(s.keys(), s.fpp),
          s -> create(s.keys(), s.fpp, s.ttl(), s.clock, s.hasher, s.workspace),
          LocalExpiringFilter::restore);

  /**
   * Creates an empty filter on the system's clock.
   *
   * @param capacity the distinct keys expected within one time to live
   * @param ttl from 1 millisecond to 1,000 years
   */
  static ExpiringFilter create(long capacity, double fpp, Duration ttl) {
    return create(
        capacity, fpp, ttl, InstantSource.system(), KeyHasher.DEFAULT, Workspace.defaults());
  }

  /** Creates an empty filter on this clock, with these key options, in this workspace. */
  static ExpiringFilter create(
      long capacity,
      double fpp,
      Duration ttl,
      InstantSource clock,
      KeyHasher hasher,
      Workspace workspace) {
    return LocalExpiringFilter.create(capacity, fpp, ttl, clock, hasher, workspace);
  }

  /**
   * Returns the size and rate of a filter that got all its keys at once. A steady stream takes
   * about 1.5 times that size, and keys that are all renewed all the time take up to 6 times.
   */
  static Plan plan(long capacity, double fpp) {
    return LocalExpiringFilter.plan(capacity, fpp);
  }

  /** Returns an independent filter with the same keys and ages, on another clock. */
  ExpiringFilter copy(InstantSource clock);

  /** Returns a filter on another clock that takes over this one's keys. Use only that from now. */
  ExpiringFilter moveTo(InstantSource clock);

  /** Returns how long a key surely stays. */
  Duration ttl();

  /** Returns how much longer than that it may stay. */
  Duration slack();
}
