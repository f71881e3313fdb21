package org.bitsieve.input.stream;

import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The compression formats, known without loading their libraries. */
public enum Codec {
  GZIP(".gz", "1f8b08"),
  // The second is a skippable frame, with which pzstd starts.
  ZSTD(".zst", "28b52ffd", "502a4d18"),
  // "BZh", a digit, and the mark of a block or of the end: text may well start with the letters.
  BZIP2(".bz2", "425a683?314159265359", "425a683?177245385090"),
  XZ(".xz", "fd377a585a00");

  private final String suffix;

  @SuppressWarnings("ImmutableEnumChecker") // Made by List.of.
  private final List<String> signatures;

  Codec(String suffix, String... signatures) {
    this.suffix = suffix;
    this.signatures = List.of(signatures);
  }

  public static @Nullable Codec ofFileName(String name) {
    for (Codec codec : values()) {
      if (name.toLowerCase(Locale.ROOT).endsWith(codec.suffix)) {
        return codec;
      }
    }
    return null;
  }

  /**
   * Returns the format of a source that starts with {@code head}. The name counts only for a file
   * that is cut off within its signature.
   */
  static @Nullable Codec ofContent(byte[] head, String name) {
    String hex = HexFormat.of().formatHex(head);
    for (Codec codec : values()) {
      for (String signature : codec.signatures) {
        if (agree(hex, signature)
            && (hex.length() >= signature.length() || codec == ofFileName(name))) {
          return codec;
        }
      }
    }
    return null;
  }

  private static boolean agree(String hex, String signature) {
    for (int i = 0; i < Math.min(hex.length(), signature.length()); i++) {
      if (signature.charAt(i) != '?' && signature.charAt(i) != hex.charAt(i)) {
        return false;
      }
    }
    return true;
  }
}
