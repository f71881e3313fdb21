package org.bitsieve.formats;

import java.util.function.Function;
import java.util.function.Predicate;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.key.Key;

/**
 * An old filter, frozen, with a new one beside it for the keys that come after. A key is present if
 * either has it. Thread-safe, and of several threads that add one key at most one is told it was
 * new.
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
   * Adds a key, and tells whether it was new to both. The new filter takes it in any case, so that
   * it can stand alone once the old keys no longer matter.
   */
  public boolean add(T key) {
    boolean inOld = old.test(key);
    return recent.add(bytes.apply(key)) && !inOld;
  }

  /** Returns the chance that an absent key now tests present in either filter. */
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
