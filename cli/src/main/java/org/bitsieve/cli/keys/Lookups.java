package org.bitsieve.cli.keys;

import java.util.Arrays;
import org.bitsieve.filter.Filter;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.InvalidKeyException;
import org.bitsieve.key.Key;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.spi.Keys;

/** Asks a filter for the keys of rows. */
public final class Lookups {

  private Lookups() {}

  /**
   * Tells which rows match. One with no key is in no filter, and a bitmap could not even be asked
   * for it.
   *
   * @param hasSeveral whether each part of a compound key is a key
   */
  @SuppressWarnings("UnusedException") // Only its index changes.
  public static boolean[] ofRows(Filter filter, ByteSlices keys, boolean hasSeveral) {
    boolean[] answers = new boolean[keys.size()];
    KeyHasher options = filter.hasher();
    if (!hasSeveral && areAllKeys(keys, options)) {
      filter.mightContain(keys, answers);
      return answers;
    }
    ByteSlices asked = new ByteSlices();
    ByteSlices parts = new ByteSlices();
    int[] rows = new int[keys.size()];
    for (int row = 0; row < keys.size(); row++) {
      parts.clear();
      if (hasSeveral) {
        Key.appendFields(parts, keys.data(), keys.offset(row), keys.length(row));
      } else {
        parts.append(keys.data(), keys.offset(row), keys.length(row));
      }
      for (int i = 0; i < parts.size(); i++) {
        if (isKey(parts, i, options)) {
          rows = asked.size() < rows.length ? rows : Arrays.copyOf(rows, 2 * rows.length);
          rows[asked.size()] = row;
          asked.append(parts.data(), parts.offset(i), parts.length(i));
        }
      }
    }
    boolean[] found = new boolean[asked.size()];
    try {
      filter.mightContain(asked, found);
    } catch (InvalidKeyException e) {
      throw new InvalidKeyException(String.valueOf(e.getMessage()), rows[e.index()]);
    }
    for (int i = 0; i < found.length; i++) {
      answers[rows[i]] |= found[i];
    }
    return answers;
  }

  private static boolean areAllKeys(ByteSlices keys, KeyHasher options) {
    for (int i = 0; i < keys.size(); i++) {
      if (!isKey(keys, i, options)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isKey(ByteSlices keys, int i, KeyHasher options) {
    return !Keys.isEmpty(options, keys.data(), keys.offset(i), keys.length(i));
  }
}
