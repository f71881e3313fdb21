package org.bitsieve.fuzz;

import java.util.Arrays;
import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.key.AddressType;
import org.bitsieve.key.InvalidKeyException;
import org.bitsieve.key.KeyHasher;

/** Reads any bytes as each type of address. A key that is stored in its one form must stay so. */
public final class AddressFuzzer {
  private AddressFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) {
    for (AddressType type : AddressType.values()) {
      KeyHasher hasher = KeyHasher.DEFAULT.withType(type);
      byte[] form;
      try {
        form = hasher.normalize(data, 0, data.length);
      } catch (InvalidKeyException refused) {
        continue;
      }
      MutableFilter filter =
          FilterSpec.of(Kind.BLOOM).withKeys(data.length + 1).withHasher(hasher).create();
      filter.add(form);
      if (!filter.mightContain(data)) {
        throw new AssertionError("a key as " + type + " is not found by its form");
      }
      if (!Arrays.equals(form, hasher.normalize(form, 0, form.length))) {
        throw new AssertionError("the form of a key as " + type + " has another form");
      }
    }
  }
}
