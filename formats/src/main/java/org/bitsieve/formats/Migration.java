package org.bitsieve.formats;

import java.util.function.Function;
import java.util.function.Predicate;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.key.Key;

/**
 * A read-only old filter, together with a new filter for later keys. A key is present if either has
 * it. Thread-safe; if several threads add the same key, at most one add returns true.
 *
 * <p>The old file is never written. Save {@link #recent()}, and pass it in again the next time.
 *
 * @param <T> the type of the keys
 */
public final class Migration<T> {
  private final Predicate<T> old;
  private final double oldFpp;
  private final Function<T, byte[]> bytes;
  private final MutableFilter recent;

  Migration(Predicate<T> old, double oldFpp, Function<T, byte[]> bytes, MutableFilter recent) {
    if (!recent.grows()) {
      throw new IllegalArgumentException(
          "the new filter must grow, and this " + recent.kind() + " does not");
    }
    this.old = old;
    this.oldFpp = oldFpp;
    this.bytes = bytes;
    this.recent = recent;
  }

  /**
   * Joins two filters, for keys that are text, integers, byte arrays or UUIDs.
   *
   * @param recent a filter that grows, such as a {@link org.bitsieve.composite.ScalableBloomFilter}
   */
  public static <T> Migration<T> of(Filter old, MutableFilter recent) {
    Predicate<T> inOld =
        key ->
            key instanceof CharSequence text
                ? old.mightContain(text)
                : old.mightContain(Key.of(key));
    return new Migration<>(inOld, old.expectedFpp(), key -> Key.of(key), recent);
  }

  /** Returns false if the key is surely in neither filter. */
  public boolean mightContain(T key) {
    return recent.mightContain(bytes.apply(key)) || old.test(key);
  }

  /**
   * Adds a key, and tells whether it was new to both filters. The key always goes into the new
   * filter, so that you can drop the old one once its keys no longer matter.
   */
  public boolean add(T key) {
    boolean inOld = old.test(key);
    return recent.add(bytes.apply(key)) && !inOld;
  }

  /** Returns the chance that a lookup of an absent key now returns true in either filter. */
  public double expectedFpp() {
    return combined(recent.expectedFpp());
  }

  /** Returns the most that {@link #expectedFpp} can become. */
  public double maxFpp() {
    return combined(recent.health().fpp());
  }

  private double combined(double recentFpp) {
    return oldFpp + (1 - oldFpp) * recentFpp;
  }

  /** Returns the new filter. */
  public MutableFilter recent() {
    return recent;
  }
}
