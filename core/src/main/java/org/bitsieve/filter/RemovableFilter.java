package org.bitsieve.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;
import org.bitsieve.key.ByteSlices;

/**
 * A filter whose keys can be removed. A removal returns false, and changes nothing, if the key is
 * surely absent.
 *
 * <p>Unless the kind is exact, remove only keys that were added, and no more often than they were
 * added: removing any other key can make an added one look absent.
 */
public interface RemovableFilter extends MutableFilter {
  /** Removes a key, and tells whether it may have been present. */
  boolean remove(long key);

  /** Removes a character's text, and tells whether it may have been present. */
  default boolean remove(char key) {
    return remove(String.valueOf(key));
  }

  /** Removes a key, and tells whether it may have been present. */
  boolean remove(byte[] key, int offset, int length);

  /** Removes a key, and tells whether it may have been present. */
  default boolean remove(byte[] key) {
    return remove(key, 0, key.length);
  }

  /** Removes a key, and tells whether it may have been present. */
  default boolean remove(CharSequence key) {
    return remove(key.toString().getBytes(UTF_8));
  }

  /**
   * Removes a key, and tells whether it may have been present. A UUID is the same key as its
   * lower-case text.
   */
  default boolean remove(UUID key) {
    return remove(key.toString());
  }

  /** Removes a batch, in order. */
  void remove(long[] keys, boolean[] removed);

  /** Removes a batch, in order. */
  void remove(ByteSlices keys, boolean[] removed);

  @Override
  default <T> KeyedFilter.Removable<T> keyedBy(KeyFunction<? super T> key) {
    return new KeyedFilter.Removable<>(this, key);
  }
}
