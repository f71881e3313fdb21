package org.bitsieve.redis;

import java.io.IOException;
import java.nio.file.Path;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.redis.filter.KeyBatch;
import org.bitsieve.redis.filter.NextGeneration;
import org.bitsieve.spi.BloomFile;

/**
 * A new generation of a shared filter, which nobody reads until {@link #commit}. From the moment
 * that it is begun, it also gets every client's adds. So read the data to fill it only after that.
 *
 * <p>It lasts until it is committed or aborted, even if this process ends. Thread-safe.
 */
public final class Replacement {
  private final NextGeneration next;

  Replacement(NextGeneration next) {
    this.next = next;
  }

  /** Returns the number by which another process can {@link RedisFilters#resume} it. */
  public long id() {
    return next.generation().id();
  }

  /** Adds keys to the new generation alone. */
  public void add(ByteSlices keys) {
    next.add(KeyBatch.of(keys));
  }

  /** Adds keys to the new generation alone. */
  public void add(long[] keys) {
    next.add(KeyBatch.of(keys));
  }

  /** Adds the keys of a {@code bloom} file, which must have this generation's parameters. */
  public void fill(Path file) throws IOException {
    next.fill(BloomFile.open(file));
  }

  /**
   * Makes this the generation that answers, and deletes the old one.
   *
   * @throws org.bitsieve.filter.FilterFullException if it holds more keys than its rate allows
   * @throws IllegalStateException if it was aborted meanwhile
   */
  public void commit() {
    next.commit(/* filled= */ true);
  }

  /** Drops the new generation, unless it has been committed. The old one goes on as it was. */
  public void abort() {
    next.abort();
  }
}
