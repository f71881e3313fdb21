package org.bitsieve.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.internal.KeyBatches;

/**
 * A filter that takes new keys.
 *
 * <p>An add returns true if the key was new: it did not test present before. At its capacity, the
 * filter grows, or throws {@link FilterFullException} with nothing changed.
 *
 * <p>A batch has the effect of its adds made in order, so the keys before a refused one stay added;
 * {@link FilterFullException#index} tells which that was. It sets {@code isNew[i]} for key {@code
 * i}.
 *
 * <p>Adding to a filter that was opened from a file changes a private copy, never the file.
 */
public interface MutableFilter extends Filter {
  /** Adds a key, and tells whether it was new. */
  boolean add(long key);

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

  /** Adds a key, which is its lower-case text, and tells whether it was new. */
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
   * Returns a builder that adds to this filter by the fastest way for a great many keys. Use the
   * filter that it finishes with: for a bitmap that is a new one, in whichever form is smaller.
   */
  FilterBuilder<? extends MutableFilter> bulk();
}
