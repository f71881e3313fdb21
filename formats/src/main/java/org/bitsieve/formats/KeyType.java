package org.bitsieve.formats;

import java.util.Locale;
import org.bitsieve.key.InvalidKeyException;
import org.bitsieve.spi.Keys;

/**
 * How the other tool encoded its keys; its file does not record that. With the wrong type, nearly
 * every key looks absent.
 */
public enum KeyType {
  /** Text as UTF-8, or plain bytes. */
  UTF8,
  /** Text as Guava's {@code unencodedCharsFunnel} takes it. */
  UTF16,
  INT,
  LONG;

  /** Refuses text that is not such an integer. */
  long parse(byte[] key, int offset, int length) {
    long value = Keys.parseInteger(key, offset, length);
    if (this == INT && (int) value != value) {
      throw new InvalidKeyException(value + " does not fit an int; were the keys longs?", 0);
    }
    return value;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
