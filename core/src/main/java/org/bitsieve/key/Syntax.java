package org.bitsieve.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How the keys of one {@link AddressType} are written. docs/format.md fixes their forms and hashes.
 */
abstract class Syntax {
  private static final Pattern INVISIBLE =
      Pattern.compile(
          "[\\u00AD\\u034F\\u061C\\u180E\\u200B-\\u200F\\u202A-\\u202E\\u2060-\\u206F\\uFE00-\\uFE0F\\uFEFF]");

  static final char FINAL_SIGMA = '\u03C2';

  /** Returns a key's one form, or null if it has that already. */
  abstract byte @Nullable [] rewrite(byte[] key, int from, int to);

  /** Returns the hash of a key, and notes its depth. */
  abstract long hash(KeyHasher hasher, byte[] key, int from, int to);

  /** Adds what a lookup of a key asks for. */
  abstract void probe(byte[] key, int from, int to, Probes probes);

  /** Returns the key that a probe stands for, given the one form of its owner. */
  abstract byte[] formOf(byte[] owner, int tag);

  final byte[] normalize(byte[] key, int from, int to) {
    byte[] normal = from == to ? null : rewrite(key, from, to);
    return normal != null ? normal : Arrays.copyOfRange(key, from, to);
  }

  /**
   * Drops invisible characters and surrounding space, and folds Unicode's forms and letter case.
   */
  static String fold(byte[] key, int from, int to) {
    String text = new String(key, from, to - from, UTF_8);
    if (text.length() == to - from && text.indexOf('\uFFFD') < 0) {
      return text.strip().toLowerCase(Locale.ROOT);
    }
    StringBuilder folded = new StringBuilder();
    compatible(INVISIBLE.matcher(text).replaceAll(""))
        .codePoints()
        // The names of domains keep this letter apart.
        .forEach(c -> folded.appendCodePoint(c == FINAL_SIGMA ? c : CaseFolding.fold(c)));
    return compatible(folded.toString()).strip();
  }

  private static String compatible(String text) {
    return java.text.Normalizer.normalize(text, java.text.Normalizer.Form.NFKC);
  }

  static InvalidKeyException invalid(byte[] key, int from, int to, String what) {
    String shown =
        new String(key, from, Math.min(to - from, 80), UTF_8) + (to - from > 80 ? "..." : "");
    return new InvalidKeyException('"' + shown + "\" " + what, 0);
  }
}
