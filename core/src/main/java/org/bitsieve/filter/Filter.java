package org.bitsieve.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.bitsieve.internal.disk.AtomicFile;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;

/**
 * A set of keys that answers "surely absent" or "maybe present".
 *
 * <p>Thread-safe; lookups take no lock. {@link KeyHasher} defines when two keys are the same. If a
 * lookup cannot know the answer, it throws {@link org.bitsieve.store.FilterUnavailableException}.
 * It never returns false instead.
 *
 * <p>A batch call sets {@code answers[i]} for key {@code i}. On a filter that is larger than the
 * processor's cache, it is several times faster than a loop of single calls.
 *
 * <p>Each kind is {@link java.io.Serializable}, and is written as its file, with checksums. Two
 * such filters are equal if they have the same kind, options and contents. {@code equals} and
 * {@code hashCode} read the whole filter.
 */
public interface Filter {
  /** Returns false if the key is surely absent. */
  boolean mightContain(long key);

  /** Returns false if the key is surely absent. A character is the same key as its text. */
  default boolean mightContain(char key) {
    return mightContain(String.valueOf(key));
  }

  /** Returns false if the key is surely absent. */
  boolean mightContain(byte[] key, int offset, int length);

  /** Returns false if the key is surely absent. */
  default boolean mightContain(byte[] key) {
    return mightContain(key, 0, key.length);
  }

  /** Returns false if the key is surely absent. */
  default boolean mightContain(CharSequence key) {
    return mightContain(key.toString().getBytes(UTF_8));
  }

  /** Returns false if the key is surely absent. A UUID is the same key as its lower-case text. */
  default boolean mightContain(UUID key) {
    return mightContain(key.toString());
  }

  /** Looks up a batch. */
  void mightContain(long[] keys, boolean[] answers);

  /** Looks up a batch. */
  void mightContain(ByteSlices keys, boolean[] answers);

  /** Looks up a batch. */
  void mightContain(List<? extends CharSequence> keys, boolean[] answers);

  /** Returns the kind's name, as files and the command line spell it. */
  String kind();

  /** Returns the seed and the key options. */
  KeyHasher hasher();

  /** Returns how full the filter is now. */
  Health health();

  /** Returns the chance that a lookup of an absent key now returns true. */
  default double expectedFpp() {
    return health().currentFpp();
  }

  /**
   * Writes the filter's file to a stream, which is flushed and left open. It holds every key added
   * before the call began.
   */
  void writeTo(OutputStream out) throws IOException;

  /**
   * Creates or replaces a file atomically, and syncs it to disk. If this fails, the old file stays
   * as it was.
   */
  default void save(Path path) throws IOException {
    try (AtomicFile file = AtomicFile.begin(path)) {
      writeTo(file.output());
      file.commit();
    }
  }

  /**
   * Returns the filter's file, for {@link org.bitsieve.Bitsieve#fromBytes}.
   *
   * @throws IllegalStateException if it is larger than an array, which holds 2 GiB
   */
  default byte[] toByteArray() {
    long size = health().bytes();
    if (size > Integer.MAX_VALUE - 8) {
      throw new IllegalStateException("the filter is too large for an array; use writeTo");
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream((int) size);
    try {
      writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
    return out.toByteArray();
  }

  /** Returns a view of this filter that takes objects, and looks up the key of each. */
  default <T> KeyedFilter<T> keyedBy(KeyFunction<? super T> key) {
    return new KeyedFilter<>(this, key);
  }
}
