package org.bitsieve.formats;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import java.util.HexFormat;

/** Bitcoin's hashes of blocks and headers, which are shown in the reverse of their bytes' order. */
final class BitcoinHashes {
  private BitcoinHashes() {}

  static byte[] of(byte[] bytes) {
    return Hashing.sha256().hashBytes(Hashing.sha256().hashBytes(bytes).asBytes()).asBytes();
  }

  static byte[] parse(String shown) {
    if (!shown.matches("\\p{XDigit}{64}")) {
      throw new IllegalArgumentException(
          "\"" + shown + "\" is not a hash of 64 hexadecimal digits");
    }
    byte[] hash = HexFormat.of().parseHex(shown);
    Bytes.reverse(hash);
    return hash;
  }

  static String show(byte[] hash) {
    byte[] reversed = hash.clone();
    Bytes.reverse(reversed);
    return HexFormat.of().formatHex(reversed);
  }
}
