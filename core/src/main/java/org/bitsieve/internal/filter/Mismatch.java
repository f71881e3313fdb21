package org.bitsieve.internal.filter;

import java.util.Locale;
import org.bitsieve.filter.Filter;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.key.KeyShape;

/** Refuses a merge of unlike filters, showing both values. */
public final class Mismatch {
  private Mismatch() {}

  public static void check(String what, Object mine, Object theirs) {
    if (!mine.equals(theirs)) {
      throw new IllegalArgumentException(
          "the filters differ in " + what + " (" + show(mine) + " against " + show(theirs) + ")");
    }
  }

  /** Returns the other filter as the class that implements this one's kind. */
  public static <T> T sameKind(Filter mine, Filter other, Class<T> implementation) {
    check("kind", mine.kind(), other.kind());
    long seed = mine.hasher().seed();
    checkKeys(mine.hasher(), other.hasher());
    if (seed != other.hasher().seed()) {
      throw new IllegalArgumentException(
          "one filter has seed %d and the other seed %d; give a new filter the seed of the stored one (--seed, or KeyHasher.withSeed)"
              .formatted(seed, other.hasher().seed()));
    }
    if (!implementation.isInstance(other)) {
      throw new IllegalArgumentException(
          "the other filter is not held in this process; download it, and merge the copy");
    }
    mine.hasher().notes().addDepthsOf(other.hasher().notes());
    return implementation.cast(other);
  }

  /** Checks all but the seeds. */
  public static void checkKeys(KeyHasher mine, KeyHasher theirs) {
    check("key options", mine, theirs.withSeed(mine.seed()));
    KeyShape shape = mine.shape();
    KeyShape other = theirs.shape();
    if (shape != null && other != null && !shape.fits(other)) {
      check("their keys", shape, other);
    }
  }

  private static String show(Object value) {
    return value instanceof Long n ? String.format(Locale.ROOT, "%,d", n) : value.toString();
  }
}
