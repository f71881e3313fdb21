package org.bitsieve.guard;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.bitsieve.filter.Health;
import org.bitsieve.key.KeyHasher;

/**
 * Where a guard keeps its filter; {@code bitsieve-redis} implements it for guards that share one.
 */
public interface GuardStore {
  /**
   * How long rebuilds still get the keys of a closed write. A commit that timed out for its caller
   * may still succeed this much later.
   */
  Duration LATE_COMMIT_TIME = Duration.ofMinutes(10);

  /**
   * Opens the store for one guard, without waiting for any server.
   *
   * @param fingerprint identifies where the keys come from and how they are normalized. A filter
   *     that was built with another fingerprint is never used.
   */
  Handle open(String fingerprint);

  /**
   * One guard's access to the store. A call that cannot be carried out throws {@link
   * org.bitsieve.store.FilterUnavailableException}. Thread-safe.
   */
  interface Handle extends AutoCloseable {
    /**
     * Returns the complete filter, if there is one whose rebuild began after this was opened.
     * {@code verify} also looks for lost parts.
     */
    Optional<Complete> inspect(boolean verify);

    /** Asks the complete filter, and throws if there is none. */
    boolean[] mightContain(List<byte[]> keys);

    OpenWrite beginWrite();

    /** Drops the complete filter and the one being rebuilt, and delays rebuilds for this pause. */
    void invalidate(Duration pause);

    /**
     * Begins a rebuild that already holds the keys of open and recently closed writes.
     *
     * @param capacity may cost a query, so it is called only if needed
     * @param requested whether the user asked for it, which overrides a pause
     */
    Rebuild beginRebuild(Callable<Long> capacity, double fpp, KeyHasher hasher, boolean requested)
        throws Exception;

    @Override
    void close();
  }

  /** The filter that answers lookups. Every rebuild gives it a new id. */
  record Complete(long id, Duration age, Health health) {}

  /**
   * The keys of one transaction. They are <em>pinned</em>, which means that every rebuild gets
   * them.
   */
  interface OpenWrite {
    /** Pins and adds keys. Returns false if the filter was full, and so was dropped. */
    boolean add(List<byte[]> keys);

    /** Ends the write. Its keys stay pinned for {@link #LATE_COMMIT_TIME}. */
    void close();
  }

  /** A filter that is being filled. It gets every add from the moment that it was begun. */
  interface Rebuild extends AutoCloseable {
    /** Tells whether pins may be missing, so that the source must supply uncommitted keys too. */
    boolean mayLackPins();

    void add(List<byte[]> keys) throws Postponed;

    /** Makes it the filter that answers; throws {@code FilterFullException} if it is overfull. */
    void commit() throws Postponed;

    /** Drops it unless it was committed. */
    @Override
    void close();
  }

  /** A rebuild cannot begin or finish now, though nothing is broken. */
  final class Postponed extends Exception {
    /** Why the rebuild must be tried again. */
    public enum Cause {
      BUSY("another instance is rebuilding"),
      PAUSED("rebuilds are paused after repeated mistakes or gaps"),
      OVERTAKEN("the rebuild was overtaken by an invalidation or by writes"),
      OTHER_KEYS("instances with another source of keys or another normalizer use this name");

      private final String text;

      Cause(String text) {
        this.text = text;
      }
    }

    final Cause why;

    public Postponed(Cause why) {
      super(why.text);
      this.why = why;
    }
  }
}
