package org.bitsieve.guard;

import java.util.ArrayList;
import java.util.List;
import org.bitsieve.internal.rebuild.RebuildPolicy;
import org.bitsieve.internal.scan.KeyForms;

/** What a guard was built with. */
record GuardSettings(KeySource source, double fpp, RebuildPolicy.Limits limits, long expectedKeys) {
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
