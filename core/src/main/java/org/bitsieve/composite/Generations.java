package org.bitsieve.composite;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.StampedLock;
import org.bitsieve.internal.hashed.Batch;
import org.bitsieve.internal.sizing.Rates;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.MeteredWorkspace;
import org.jspecify.annotations.Nullable;

/**
 * The keys of an expiring filter, by the time when they came. Times are milliseconds since 1970.
 */
final class Generations {
  /*
   * Keys go into a generation, a scalable filter that takes adds for a slice (a quarter of the time
   * to live) and counts for a full time to live after that. A steady stream has five, each with a
   * fifth of the rate.
   *
   * A caller's time may be wrong, so it drops only the generations that have just died by it, and
   * only if it follows on from the last slice and no earlier time has come lately. Others go when no
   * add has come near them for several starts, whether they lie in the past or in the future. Those
   * beyond five share the twentieth of the rate that scalable filters leave unused.
   *
   * Writers share a lock that a change of the current generation takes alone. Otherwise two of them
   * could put one key into two generations, and both be told it was new.
   */

  static final int SLICES = 4;
  static final int STEADY = SLICES + 1;
  static final int MAX = 16;

  /** So many starts span more than a time to live, unless stray times caused them. */
  private static final int IDLE_STARTS = STEADY + 1;

  /** The first capacity of a generation that a stray time may have started. */
  private static final int STRAY_KEYS = 1024;

  private static final int SPARE_SHARES = 20 * (MAX - STEADY);

  /** Where the time of an add comes from. */
  enum Source {
    /** A {@link SteadyClock}, which can be wrong only about what an earlier process saved. */
    SYSTEM,
    /** The caller's clock, which may step. */
    CLOCK,
    /** The key's own time. */
    EVENT
  }

  /** The keys of one slice. */
  static final class Generation {
    /** It takes adds until this time. */
    final long end;

    final LocalScalableBloomFilter keys;

    /** The number of starts when an add last came near it. Guarded by the lock. */
    private long used;

    Generation(long end, LocalScalableBloomFilter keys) {
      this.end = end;
      this.keys = keys;
    }
  }

  /** What the filter was asked to be. */
  record Config(long capacity, double fpp, long ttl, KeyHasher hasher, Workspace workspace) {
    long slice() {
      return (ttl + SLICES - 1) / SLICES;
    }

    Generation generation(long end, long keys, int shares, long usedBytes) {
      return new Generation(
          end,
          LocalScalableBloomFilter.create(
              keys, fpp / shares, hasher, workspace.without(usedBytes)));
    }
  }

  final Config config;

  /** Set once the times are not the system's. */
  volatile boolean ownTime;

  private final StampedLock lock = new StampedLock();

  /** In the order of their ends, and never empty. */
  private volatile List<Generation> all;

  // Guarded by the lock.
  private @Nullable Generation current;
  private long starts;
  private long behindSince = Long.MAX_VALUE;

  /** The earliest time that has lately come after a later one, and the starts when one last did. */
  private long wentBackTo;

  private long wentBackAt = -IDLE_STARTS;

  Generations(Config config, List<Generation> all) {
    this.config = config;
    this.all = sorted(all);
  }

  private static List<Generation> sorted(List<Generation> some) {
    return some.stream().sorted(Comparator.comparingLong(generation -> generation.end)).toList();
  }

  List<Generation> all() {
    return all;
  }

  boolean isAlive(Generation generation, long now) {
    return now < generation.end + config.ttl;
  }

  /** Asks the generations that are alive, but for one. */
  @SuppressWarnings("ReferenceEquality")
  boolean contains(long now, @Nullable Generation skipped, long hash) {
    List<Generation> list = all;
    for (int i = list.size() - 1; i >= 0 && isAlive(list.get(i), now); i--) {
      if (list.get(i) != skipped && list.get(i).keys.mightContainHash(hash)) {
        return true;
      }
    }
    return false;
  }

  @SuppressWarnings("ReferenceEquality")
  void contains(long now, @Nullable Generation skipped, Batch batch) {
    List<Generation> list = all;
    Arrays.fill(batch.answers, false);
    for (int i = list.size() - 1; i >= 0 && isAlive(list.get(i), now); i--) {
      if (list.get(i) != skipped) {
        list.get(i).keys.lookUp(batch.select(false));
        batch.takeSelectedAnswers();
      }
    }
  }

  boolean add(long now, Source source, long hash, boolean renew) {
    long stamp = enter(now, source);
    try {
      Generation target = Objects.requireNonNull(current);
      return renew
          ? target.keys.addHash(hash) && !contains(now, target, hash)
          : !contains(now, target, hash) && target.keys.addHash(hash);
    } finally {
      lock.unlockRead(stamp);
    }
  }

  int add(long now, Source source, Batch batch) {
    long stamp = enter(now, source);
    try {
      int taken = Objects.requireNonNull(current).keys.insert(batch);
      Batch fresh = batch.select(true);
      contains(now, current, fresh);
      for (int i = 0; i < fresh.count; i++) {
        fresh.answers[i] = !fresh.answers[i];
      }
      batch.takeSelectedAnswers();
      return taken;
    } finally {
      lock.unlockRead(stamp);
    }
  }

  /** Makes a filter that has one generation, and no other user, start at this time. */
  void restart(long now) {
    all = List.of(new Generation(now + config.slice(), all.get(0).keys));
  }

  /**
   * Takes the writers' lock, with a current generation that keeps a key of this time long enough.
   */
  private long enter(long now, Source source) {
    long stamp = lock.readLock();
    if (current != null && takes(current, now) && (ownTime || source != Source.EVENT)) {
      return stamp;
    }
    lock.unlockRead(stamp);
    stamp = lock.writeLock();
    try {
      if (source == Source.EVENT) {
        ownTime = true;
      }
      current = choose(now, source);
      return lock.tryConvertToReadLock(stamp);
    } catch (RuntimeException | Error e) {
      lock.unlockWrite(stamp);
      throw e;
    }
  }

  /** A key that is up to a time to live late may join later ones. */
  private boolean takes(Generation generation, long now) {
    return now < generation.end && generation.end - now <= config.slice() + config.ttl;
  }

  private Generation choose(long now, Source source) {
    Generation first = all.get(0);
    if (current == null
        && all.size() == 1
        && now < start(first)
        && first.keys.health().keys() == 0) {
      restart(now);
    }
    if (current != null) {
      markNear(start(current));
      if (now < start(current)) {
        wentBackTo = starts - wentBackAt < IDLE_STARTS ? Math.min(now, wentBackTo) : now;
        wentBackAt = starts;
      }
    }
    markNear(now);
    for (Generation later : all) {
      if (takes(later, now) || (later.end > now && isBriefStepBack(now, source))) {
        return later;
      }
    }
    return startGeneration(now, source);
  }

  private void markNear(long time) {
    for (Generation generation : all) {
      if (isAlive(generation, time) && start(generation) - time <= config.ttl) {
        generation.used = starts;
      }
    }
  }

  private Generation startGeneration(long now, Source source) {
    Generation before = all.stream().filter(g -> g.end <= now).reduce((a, b) -> b).orElse(null);
    boolean follows = before != null && now < before.end + config.slice();
    long lately = before == null ? 0 : before.keys.health().keys();
    long keys = Math.max(1 + config.capacity / SLICES, lately + lately / 8);
    keys = follows || source == Source.SYSTEM ? keys : Math.min(keys, STRAY_KEYS);

    List<Generation> kept = new ArrayList<>(all);
    if (source == Source.SYSTEM) {
      // The first time in a process may be wrong, so it is believed only as far as the file's.
      long sure = follows || current != null || before == null ? now : start(before);
      kept.removeIf(generation -> !isAlive(generation, sure));
    } else if (follows) {
      long sure = starts - wentBackAt < IDLE_STARTS ? Math.min(now, wentBackTo) : now;
      kept.removeIf(g -> !isAlive(g, sure) && isAlive(g, now - 2 * config.slice()));
    }
    kept.removeIf(generation -> starts - generation.used >= IDLE_STARTS);
    while (kept.size() >= MAX) {
      kept.remove(
          Collections.min(
              kept,
              Comparator.<Generation>comparingLong(g -> g.used)
                  .thenComparingLong(g -> -Math.abs(g.end - now))));
    }

    // The others are dropped first, to free their memory.
    MeteredWorkspace.report(config.workspace, bytes(kept) - bytes(all));
    all = kept.isEmpty() ? List.of(config.generation(now, 1, STEADY, 0)) : List.copyOf(kept);
    current = all.get(all.size() - 1);
    long full =
        kept.stream().filter(g -> g.keys.health().fpp() > config.fpp / (2 * STEADY)).count();
    int shares = full < STEADY ? STEADY : SPARE_SHARES;
    // At the lowest rates a share has room for only so many hashes.
    keys = Math.min(keys, 1 + (long) (config.fpp / shares / Rates.floor(2)));
    Generation started = config.generation(now + config.slice(), keys, shares, bytes(kept));
    started.used = ++starts;
    behindSince = Long.MAX_VALUE;
    kept.add(started);
    all = sorted(kept);
    return started;
  }

  /** A clock that is behind every generation is believed once it has run for a slice there. */
  private boolean isBriefStepBack(long now, Source source) {
    if (source != Source.CLOCK || now >= all.get(0).end) {
      return false;
    }
    behindSince = Math.min(behindSince, now);
    return now - behindSince < config.slice();
  }

  private long start(Generation generation) {
    return generation.end - config.slice();
  }

  private static long bytes(List<Generation> some) {
    return some.stream().mapToLong(generation -> generation.keys.health().bytes()).sum();
  }
}
