package org.bitsieve.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.internal.AtomicFile;

/**
 * A set of keys that answers "surely absent" or "maybe present".
 *
 * <p>Thread-safe; lookups take no lock. {@link KeyHasher} says when two keys are the same. When an
 * answer cannot be known, a lookup throws {@link org.bitsieve.store.FilterUnavailableException}; it
 * never says "absent" instead.
 *
 * <p>A batch call sets {@code answers[i]} for key {@code i}, and is several times faster than a
 * loop on a filter that is larger than the processor's cache.
 */
public interface Filter {
  /** Returns false if the key is surely absent. */
  boolean mightContain(long key);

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

  /** Returns false if the key, which is its lower-case text, is surely absent. */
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

  /** Returns the chance that an absent key now tests present. */
  default double expectedFpp() {
    return health().currentFpp();
  }

  /**
   * Writes the filter's file to a stream, which is flushed and left open. It holds every key added
   * before the call began.
   */
  void writeTo(OutputStream out) throws IOException;

  /** Creates or replaces a file, all at once and durably, or leaves it as it was. */
  default void save(Path path) throws IOException {
    try (AtomicFile file = AtomicFile.begin(path)) {
      writeTo(file.output());
      file.commit();
    }
  }
}
