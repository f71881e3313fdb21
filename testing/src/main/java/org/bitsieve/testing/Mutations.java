package org.bitsieve.testing;

import java.util.Arrays;
import java.util.Random;

/** Damage for seeded fuzzing. */
public final class Mutations {
  private static final byte[] TELLING = {0, 1, -1, 127, -128, '\r', '\n', '*', '$', '-', '9', '"'};

  private Mutations() {}

  /** Returns a copy with a few bytes changed, dropped or repeated. */
  public static byte[] of(byte[] original, Random random) {
    byte[] bytes = original.clone();
    for (int edits = 1 + random.nextInt(3); edits > 0 && bytes.length > 0; edits--) {
      int at = random.nextInt(bytes.length);
      switch (random.nextInt(5)) {
        case 0 -> bytes[at] = (byte) random.nextInt();
        case 1 -> bytes[at] = (byte) (bytes[at] ^ (1 << random.nextInt(Byte.SIZE)));
        case 2, 3 -> bytes[at] = TELLING[random.nextInt(TELLING.length)];
        default -> {
          int from = random.nextInt(bytes.length + 1);
          byte[] spliced = Arrays.copyOf(bytes, at + bytes.length - from);
          System.arraycopy(bytes, from, spliced, at, bytes.length - from);
          bytes = spliced;
        }
      }
    }
    return bytes;
  }
}
