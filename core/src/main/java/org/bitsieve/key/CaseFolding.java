package org.bitsieve.key;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** Unicode's simple case folding, from a table of our own because the JDK's changes by release. */
final class CaseFolding {
  private static final int[] FOLDED = load();

  private CaseFolding() {}

  static int fold(int codePoint) {
    return codePoint < FOLDED.length && FOLDED[codePoint] != 0 ? FOLDED[codePoint] : codePoint;
  }

  private static int[] load() {
    int[] folded = new int[0x1F000];
    try (InputStream in =
        Objects.requireNonNull(CaseFolding.class.getResourceAsStream("case-folding.txt"))) {
      for (String line : new String(in.readAllBytes(), US_ASCII).lines().toList()) {
        if (!line.startsWith("#")) {
          String[] run = line.split(" ", -1);
          int first = Integer.parseInt(run[0], 16);
          int last = Integer.parseInt(run[1], 16);
          int step = Integer.parseInt(run[2], 16);
          int shift = Integer.parseInt(run[3], 16) - first;
          for (int c = first; c <= last; c += step) {
            folded[c] = c + shift;
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return folded;
  }
}
