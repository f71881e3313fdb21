package org.bitsieve.formats;

import java.util.Iterator;
import java.util.List;
import java.util.function.IntPredicate;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.Health;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.InvalidKeyException;
import org.bitsieve.key.KeyHasher;

/**
 * Another tool's filter, read-only. A key of the wrong type throws {@link InvalidKeyException}.
 * {@link #writeTo} writes that tool's format.
 */
public abstract class ForeignFilter implements Filter {
  private final String kind;
  private final Health health;

  /** It never changes, so its capacity and its ceiling are what it has now. */
  ForeignFilter(String kind, long keys, long bytes, double fpp) {
    this.kind = kind;
    health = new Health(keys, keys, bytes, fpp, fpp);
  }

  @Override
  public final String kind() {
    return kind;
  }

  /**
   * Returns a hasher that only shows that no key options apply. The filter uses the other tool's
   * hash.
   */
  @Override
  public final KeyHasher hasher() {
    return KeyHasher.DEFAULT;
  }

  @Override
  public final Health health() {
    return health;
  }

  @Override
  public final boolean mightContain(long key) {
    return mightContain(Long.toString(key));
  }

  @Override
  public final void mightContain(long[] keys, boolean[] answers) {
    each(keys.length, i -> mightContain(keys[i]), answers);
  }

  @Override
  public final void mightContain(ByteSlices keys, boolean[] answers) {
    each(keys.size(), i -> mightContain(keys.data(), keys.offset(i), keys.length(i)), answers);
  }

  @Override
  public final void mightContain(List<? extends CharSequence> keys, boolean[] answers) {
    Iterator<? extends CharSequence> next = keys.iterator();
    each(keys.size(), i -> mightContain(next.next()), answers);
  }

  private static void each(int count, IntPredicate lookUp, boolean[] answers) {
    for (int i = 0; i < count; i++) {
      try {
        answers[i] = lookUp.test(i);
      } catch (InvalidKeyException e) {
        throw new InvalidKeyException(String.valueOf(e.getMessage()), i);
      }
    }
  }
}
