package org.bitsieve.guard;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.bitsieve.filter.Health;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;

/**
 * Where a guard keeps its filter; {@code bitsieve-redis} implements it for guards that share one. A
 * call that cannot be carried out throws {@link org.bitsieve.store.FilterUnavailableException}.
 * Thread-safe.
 */
public interface GuardStore {
  /**
   * How often open writes restore pins that were lost. A store that may have lost its pins waits
   * several times this before it commits a rebuild.
   */
  Duration REPIN_PERIOD = Duration.ofMillis(250);

  /** The filter that answers. Every rebuild gives it another seed. */
  record Complete(KeyHasher hasher, Health health) {}

  /** A filter being filled, which gets every add from the moment it was begun. */
  interface Rebuild extends AutoCloseable {
    void add(ByteSlices keys);

    /** Makes it the filter that answers; throws if it was invalidated or is overfull. */
    void commit();

    /** Drops it unless it was committed. */
    @Override
    void close();
  }

  /** Returns the complete filter, if there is one; {@code verify} also looks for lost parts. */
  Optional<Complete> inspect(boolean verify);

  /** Asks the complete filter, and throws if there is none. */
  boolean mightContain(byte[] key);

  /** Keeps the key of a write that has not ended, under an id of its own, for rebuilds to find. */
  void pin(String id, byte[] key);

  void unpin(List<String> ids);

  /** Tells whether a pin is still there; a shared store may have been flushed. */
  boolean isPinned(String id);

  /** Keeps any rebuild from committing for a few more periods, while lost pins are restored. */
  default void holdRebuilds() {}

  /** Adds a key to the complete filter and to the one being rebuilt, as far as they exist. */
  void add(byte[] key);

  /** Drops the complete filter and the one being rebuilt, for every reader. */
  void invalidate();

  /**
   * Begins a rebuild that already holds the pinned keys, unless another instance is at one. The
   * capacity may cost a count of the table, so it is asked for only if needed.
   */
  Optional<Rebuild> tryRebuild(Callable<Long> capacity, double fpp, KeyHasher hasher)
      throws Exception;
}
