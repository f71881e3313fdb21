package org.bitsieve.composite;

import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Set;
import java.util.UUID;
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
 * <p>By default it counts the time that passes, so a step of the system's clock changes nothing
 * while the program runs. Ages survive a save. For event time, give it a clock or use {@link #at}:
 *
 * <pre>{@code
 * if (seen.at(event.time()).addIfAbsent(event.id())) { ... }
 * }</pre>
 *
 * <p>Keys expire as the stream's time moves on: a late event does not find a key that later events
 * have already expired. A time up to a quarter of the time to live ahead is taken as the stream's.
 * One that is half of it ahead or more, or far behind, expires nothing by itself. The keys of six
 * such times are kept at once, and six in a row are taken as the stream's.
 *
 * <p>A filter that has taken keys through {@link #at}, or was saved on a clock of its own, does not
 * go by the system's clock. Without {@link #at} or {@link #moveTo} it finds every key that it still
 * holds, and refuses adds.
 *
 * <p>Thread-safe, with the promises of {@link org.bitsieve.bloom.BloomFilter}. An add renews a key
 * even when it returns false; {@code addIfAbsent} does not.
 */
public interface ExpiringFilter extends MutableHashFilter, Serializable {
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

  /** Returns a view of the same keys that goes by another clock. */
  ExpiringFilter moveTo(InstantSource clock);

  /** Returns a view of the same keys whose calls all happen at this time. It is cheap to make. */
  ExpiringFilter at(Instant time);

  /** Adds the key with this hash unless it tests present, and tells whether it did. */
  boolean addHashIfAbsent(long hash);

  /** Adds a key unless it tests present, and tells whether it did. */
  boolean addIfAbsent(long key);

  /** Adds a key unless it tests present, and tells whether it did. */
  boolean addIfAbsent(byte[] key);

  /** Adds a key unless it tests present, and tells whether it did. */
  boolean addIfAbsent(CharSequence key);

  /** Adds a key unless it tests present, and tells whether it did. */
  boolean addIfAbsent(UUID key);

  /** Returns how long a key surely stays. */
  Duration ttl();

  /** Returns how much longer than that it may stay. */
  Duration slack();
}
