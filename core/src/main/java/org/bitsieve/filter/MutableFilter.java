package org.bitsieve.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.bitsieve.internal.keys.KeyBatches;
import org.bitsieve.key.ByteSlices;

/**
 * A filter that keys can be added to.
 *
 * <p>An add returns true if the key is new, which means that a lookup would have returned false. A
 * filter that is full either grows, or throws {@link FilterFullException} and changes nothing.
 *
 * <p>A batch adds its keys in order, and sets {@code isNew[i]} for key {@code i}. If a key is
 * refused, the keys before it stay added, and {@link FilterFullException#index} gives its position.
 *
 * <p>Adding to a filter that was opened from a file changes a private copy, never the file.
 */
public interface MutableFilter extends Filter {
  /** Adds a key, and tells whether it was new. */
  boolean add(long key);

  /** Adds a character's text, and tells whether it was new. */
  default boolean add(char key) {
    return add(String.valueOf(key));
  }

  /** Adds a key, and tells whether it was new. */
  boolean add(byte[] key, int offset, int length);

  /** Adds a key, and tells whether it was new. */
  default boolean add(byte[] key) {
    return add(key, 0, key.length);
  }

  /** Adds a key, and tells whether it was new. */
  default boolean add(CharSequence key) {
    return add(key.toString().getBytes(UTF_8));
  }

  /** Adds a key, and tells whether it was new. A UUID is the same key as its lower-case text. */
  default boolean add(UUID key) {
    return add(key.toString());
  }

  /** Tells whether it grows when it reaches its capacity, instead of refusing keys. */
  default boolean grows() {
    return false;
  }

  /** Adds a batch. */
  void add(long[] keys, boolean[] isNew);

  /** Adds a batch. */
  void add(ByteSlices keys, boolean[] isNew);

  /** Adds a batch. */
  void add(List<? extends CharSequence> keys, boolean[] isNew);

  /**
   * Adds keys of any type that {@link org.bitsieve.key.Key#of} takes, and returns how many were
   * new.
   */
  default long addAll(Iterable<?> keys) {
    BatchAdder adder = new BatchAdder();
    KeyBatches.forEach(keys, batch -> adder.add(batch.size(), isNew -> add(batch, isNew)));
    return adder.newKeys();
  }

  /** Adds keys as {@link #addAll(Iterable)} does. */
  default long addAll(Object[] keys) {
    return addAll(Arrays.asList(keys));
  }

  /** Adds keys, and returns how many were new. */
  default long addAll(long[] keys) {
    return BatchAdder.addAll(this, keys.length, i -> keys[i]);
  }

  /** Adds keys, and returns how many were new. */
  default long addAll(int[] keys) {
    return BatchAdder.addAll(this, keys.length, i -> keys[i]);
  }

  @Override
  default <T> KeyedFilter.Mutable<T> keyedBy(KeyFunction<? super T> key) {
    return new KeyedFilter.Mutable<>(this, key);
  }

  /**
   * Returns a builder that adds to this filter; it is the fastest way to add very many keys. They
   * are all in it once {@code finish} has returned it.
   */
  FilterBuilder<? extends MutableFilter> bulk();
}
