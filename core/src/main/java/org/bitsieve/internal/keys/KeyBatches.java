package org.bitsieve.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.Key;

/** Cuts any number of keys into batches, in order. */
public final class KeyBatches {
  public static final int MAX_KEYS = 4096;
  private static final int MAX_BYTES = 1 << 20;

  /** Takes a batch, which is valid only during the call. */
  public interface Sink<E extends Exception> {
    void accept(ByteSlices batch) throws E;
  }

  /** Takes a batch of keys by their places. */
  public interface Range<E extends Exception> {
    void accept(int from, int count) throws E;
  }

  private KeyBatches() {}

  public static <E extends Exception> void forEach(int keys, Range<E> sink) throws E {
    for (int from = 0, count; (count = Math.min(MAX_KEYS, keys - from)) > 0; from += count) {
      sink.accept(from, count);
    }
  }

  /** Stops at a value that {@link Key#of} refuses, once the sink has had all before it. */
  public static <E extends Exception> void forEach(Iterable<?> values, Sink<E> sink) throws E {
    ByteSlices batch = new ByteSlices();
    long bytes = 0;
    long index = 0;
    for (Object value : values) {
      byte[] key;
      try {
        key = value instanceof CharSequence text ? text.toString().getBytes(UTF_8) : Key.of(value);
      } catch (IllegalArgumentException e) {
        sink.accept(batch);
        throw new IllegalArgumentException("at index " + index + ": " + e.getMessage(), e);
      }
      index++;
      batch.append(key, 0, key.length);
      bytes += key.length;
      if (batch.size() == MAX_KEYS || bytes >= MAX_BYTES) {
        sink.accept(batch);
        batch.clear();
        bytes = 0;
      }
    }
    if (batch.size() > 0) {
      sink.accept(batch);
    }
  }
}
