package org.bitsieve.filter.internal;

import java.util.Locale;
import org.bitsieve.key.KeyHasher;

/** Refuses a merge of unlike filters, showing both values. */
public final class Mismatch {
  private Mismatch() {}

  public static void check(String what, Object mine, Object theirs) {
    if (!mine.equals(theirs)) {
      throw new IllegalArgumentException(
          "the filters differ in " + what + " (" + show(mine) + " against " + show(theirs) + ")");
    }
  }

  public static void checkKind(
      String kind, KeyHasher hasher, String otherKind, KeyHasher otherHasher) {
    check("kind", kind, otherKind);
    check("key options", hasher, otherHasher);
  }

  private static String show(Object value) {
    return value instanceof Long n ? String.format(Locale.ROOT, "%,d", n) : value.toString();
  }
}
