package org.bitsieve.guard;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.internal.scan.KeyForms;
import org.jspecify.annotations.Nullable;

/**
 * What a guard was built with.
 *
 * @param fppLimit the observed rate that starts a rebuild
 * @param minimumAge how old the filter must be for such a rebuild
 * @param maximumAge the age at which the filter is rebuilt in any case
 */
record Settings(
    KeySource source,
    double fpp,
    double fppLimit,
    Duration minimumAge,
    @Nullable Duration maximumAge,
    long expectedKeys) {
  /** Returns what the log calls the guard. */
  String name() {
    String keys = source.description().replace("\n", "");
    return keys.isEmpty() ? "The cache guard" : "The cache guard of " + keys;
  }

  List<byte[]> allStoredForms(Iterable<?> keys) {
    List<byte[]> forms = new ArrayList<>();
    keys.forEach(key -> forms.addAll(storedForms(key)));
    return forms;
  }

  /** Returns the forms of a key that is being stored, of which there must be one. */
  List<byte[]> storedForms(Object key) {
    // A number that is stored in a text column becomes its text.
    List<byte[]> forms = source.forms(key);
    if (forms.isEmpty() && KeyForms.isInteger(key)) {
      forms = source.forms(key.toString());
    }
    if (forms.isEmpty()) {
      throw new IllegalArgumentException(
          "this "
              + key.getClass().getSimpleName()
              + " is not a value of the guarded column's type");
    }
    return forms;
  }
}
