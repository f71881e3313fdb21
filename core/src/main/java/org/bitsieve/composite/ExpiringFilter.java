package org.bitsieve.composite;

import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.UUID;
import org.bitsieve.filter.KeyFunction;
import org.bitsieve.filter.KeyedFilter;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.filter.Plan;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/**
 * A filter that forgets. A key is present for at least its time to live after it was last added,
 * and is gone a quarter of that time later. The filter grows as keys arrive.
 *
 * <p>By default it measures elapsed time, so setting the system clock has no effect while the
 * program runs. The keys' ages are saved with the filter. To use the times of events, give it a
 * clock or call {@link #at}:
 *
 * <pre>{@code
 * if (seen.at(event.time()).addIfAbsent(event.id())) { ... }
 * }</pre>
 *
 * <p>With such times, keys are dropped once they have been expired for longer than the {@linkplain
 * #withLateness allowed lateness}, by the median time of the last 255 adds. It takes two different
 * times to move that median, so one wrong time drops nothing. A call whose answer depends on
 * dropped keys throws {@link LateEventException}. Each outlying time in the future slows lookups a
 * little; the filter has room for about 130, and then refuses further ones with {@link
 * org.bitsieve.filter.FilterFullException}.
 *
 * <p>A filter that has taken keys through {@link #at}, or was saved with a clock of its own, does
 * not use the system clock. Without {@link #at} or {@link #moveTo}, it finds every key that it
 * still holds, and refuses adds.
 *
 * <p>Thread-safe, with the guarantees of {@link org.bitsieve.bloom.BloomFilter}. {@code add} renews
 * a key even when it returns false; {@code addIfAbsent} does not.
 */
public interface ExpiringFilter extends MutableHashFilter, Serializable {

  /**
   * Creates an empty filter that uses the system clock.
   *
   * @param capacity the number of distinct keys expected within one time to live
   * @param ttl the time to live, from 1 millisecond to 1,000 years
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
    return LocalExpiringFilter.create(
        capacity, hasher.rateOfProbe(fpp), ttl, clock, hasher, workspace);
  }

  /**
   * Returns the size and rate of a filter that gets all its keys at once. With a steady stream of
   * keys it takes about 1.5 times that size. If all keys are renewed all the time, it takes up to 6
   * times that size.
   */
  static Plan plan(long capacity, double fpp) {
    return LocalExpiringFilter.plan(capacity, fpp, InstantSource.system());
  }

  /** Returns an independent filter with the same keys and ages, on another clock. */
  ExpiringFilter copy(InstantSource clock);

  /** Returns a view of the same keys that uses another clock. */
  ExpiringFilter moveTo(InstantSource clock);

  /** Returns a view of the same keys whose calls all happen at this time. It is cheap to make. */
  ExpiringFilter at(Instant time);

  /**
   * Lets events come this much later than the newest one, and returns this filter. The setting is
   * saved, and is shared by all views. It is a quarter of the time to live by default, and has no
   * effect on the system clock.
   *
   * <p>A steady stream then takes the memory of its keys for the time to live, the slack and the
   * lateness together. Each doubling of the lateness also adds up to 1.5 bits per key.
   *
   * @param lateness from 0 to 1,000 times the time to live
   */
  ExpiringFilter withLateness(Duration lateness);

  /** Returns the allowed lateness. */
  Duration lateness();

  /** Adds the key with this hash unless it may be present already, and tells whether it did. */
  boolean addHashIfAbsent(long hash);

  /** Adds a key unless it may be present already, and tells whether it did. */
  boolean addIfAbsent(long key);

  /** Adds a character's text unless it may be present already, and tells whether it did. */
  default boolean addIfAbsent(char key) {
    return addIfAbsent(String.valueOf(key));
  }

  /** Adds a key unless it may be present already, and tells whether it did. */
  boolean addIfAbsent(byte[] key);

  /** Adds a key unless it may be present already, and tells whether it did. */
  boolean addIfAbsent(CharSequence key);

  /** Adds a key unless it may be present already, and tells whether it did. */
  boolean addIfAbsent(UUID key);

  /** Returns the time to live: how long a key is sure to stay. */
  Duration ttl();

  /** Returns how long after its time to live a key may still be present. */
  Duration slack();

  @Override
  default <T> Keyed<T> keyedBy(KeyFunction<? super T> key) {
    return new Keyed<>(this, key);
  }

  /** The view of an expiring filter that takes objects in place of keys. */
  final class Keyed<T> extends KeyedFilter.Mutable<T> {
    private static final long serialVersionUID = 1;

    private Keyed(ExpiringFilter filter, KeyFunction<? super T> key) {
      super(filter, key);
    }

    @Override
    public ExpiringFilter filter() {
      return (ExpiringFilter) super.filter();
    }

    /** Returns a view of the same keys whose calls all happen at this time. */
    public Keyed<T> at(Instant time) {
      return new Keyed<>(filter().at(time), keyFunction());
    }

    /** Adds the object's key unless it may be present already, and tells whether it did. */
    public boolean addIfAbsent(T object) {
      return filter().addIfAbsent(keyOf(object));
    }
  }
}
