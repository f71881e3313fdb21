package org.bitsieve.internal.filter;

import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;

/** The hashes of some keys, made a part at a time, in order and once. */
public record Hashes(int size, Source source) {
  /** Writes the hashes of the keys from an index on to the start of an array. */
  public interface Source {
    void fill(int from, int count, long[] hashes);
  }

  public static Hashes of(KeyHasher hasher, long[] keys) {
    return new Hashes(keys.length, (from, count, into) -> hasher.hash(keys, from, count, into));
  }

  public static Hashes of(KeyHasher hasher, ByteSlices keys) {
    return new Hashes(keys.size(), (from, count, into) -> hasher.hash(keys, from, count, into));
  }

  public static Hashes of(KeyHasher hasher, List<? extends CharSequence> keys) {
    Iterator<? extends CharSequence> next = keys.iterator();
    return new Hashes(
        keys.size(),
        (from, count, into) -> {
          for (int i = 0; i < count; i++) {
            into[i] = hasher.hash(next.next());
          }
        });
  }

  public static Hashes given(long[] hashes, int size) {
    Objects.checkFromIndexSize(0, size, hashes.length);
    return new Hashes(size, (from, count, into) -> System.arraycopy(hashes, from, into, 0, count));
  }

  /** Hands over each batch, with the index of its first key. */
  public void forEach(ObjIntConsumer<Batch> step) {
    forEach(new Batch(size), step);
  }

  private void forEach(Batch batch, ObjIntConsumer<Batch> step) {
    for (int from = 0; from < size; from += batch.count) {
      batch.count = Math.min(batch.hashes.length, size - from);
      source.fill(from, batch.count, batch.hashes);
      step.accept(batch, from);
    }
  }

  /** Runs an operation on each batch, and collects the answers that it sets. */
  public void answer(Consumer<Batch> operation, boolean[] answers) {
    answer(new Batch(size), operation, answers);
  }

  /** The same, in a batch that the caller uses again. */
  public void answer(Batch scratch, Consumer<Batch> operation, boolean[] answers) {
    Objects.checkFromIndexSize(0, size, answers.length);
    forEach(
        scratch,
        (batch, from) -> {
          try {
            operation.accept(batch);
          } catch (FilterFullException e) {
            System.arraycopy(batch.answers, 0, answers, from, (int) e.index());
            throw e.after(from);
          }
          System.arraycopy(batch.answers, 0, answers, from, batch.count);
        });
  }
}
