package org.bitsieve.composite;

import java.util.ArrayList;
import java.util.Arrays;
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
   * A time may be wrong. So a jump, a time that does not follow on from any generation, gets a
   * generation of its own and drops no other until a later time confirms it. Such spare generations
   * share the twentieth of the rate that scalable filters leave unused.
   *
   * Writers share a lock that a change of the current generation takes alone. Otherwise two of them
   * could put one key into two generations, and both be told it was new.
   */

  static final int SLICES = 4;
  static final int STEADY = SLICES + 1;
  static final int MAX = 12;

  /** Jumps leave room for the last of them to go on to a steady stream. */
  private static final int MAX_AFTER_JUMP = MAX - SLICES;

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

  /** It takes adds until {@code end}. */
  record Generation(long end, LocalScalableBloomFilter keys) {}

  /** What the filter was asked to be. */
  record Config(long capacity, double fpp, long ttl, KeyHasher hasher, Workspace workspace) {
    long slice() {
      return (ttl + SLICES - 1) / SLICES;
    }

    Generation generation(long end, long keys, int shares, long usedBytes) {
      return new Generation(
          end,
          LocalScalableBloomFilter.create(
              keys, fpp / shares, 2, hasher, workspace.without(usedBytes)));
    }
  }

  final Config config;

  private final StampedLock lock = new StampedLock();

  /** In the order of their ends, and never empty. */
  private volatile List<Generation> all;

  // Guarded by the lock.
  private @Nullable Generation current;
  private long behindSince = Long.MAX_VALUE;

  Generations(Config config, List<Generation> all) {
    this.config = config;
    this.all = sorted(all);
  }

  private static List<Generation> sorted(List<Generation> some) {
    return some.stream().sorted(Comparator.comparingLong(Generation::end)).toList();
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
    if (current != null && takes(current, now)) {
      return stamp;
    }
    lock.unlockRead(stamp);
    stamp = lock.writeLock();
    try {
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
    Generation later = all.stream().filter(g -> g.end > now).findFirst().orElse(null);
    if (later != null && (takes(later, now) || isBriefStepBack(now, source))) {
      return later;
    }

    boolean jump = all.stream().noneMatch(g -> g.end <= now && now < g.end + config.slice());
    boolean believed = !jump || (source == Source.SYSTEM && current != null);
    Generation last = current == null ? all.get(all.size() - 1) : current;
    long lately = last.keys.health().keys();
    long keys = Math.max(1 + config.capacity / SLICES, lately + lately / 8);
    boolean spareHoldsRate = config.fpp / SPARE_SHARES > 4 * Rates.floor((double) keys);
    // The dead are dropped first, to free their memory.
    List<Generation> kept =
        drop(believed || !spareHoldsRate ? now : Math.min(now, start(last)), now);

    boolean spare =
        kept.stream().filter(g -> g.keys.health().fpp() > config.fpp / (2 * STEADY)).count()
            >= STEADY;
    Generation chosen;
    if (kept.size() < (jump ? MAX_AFTER_JUMP : MAX) && (!spare || spareHoldsRate)) {
      chosen =
          config.generation(now + config.slice(), keys, spare ? SPARE_SHARES : STEADY, bytes(kept));
    } else if (later != null) {
      return later;
    } else {
      // With no room for another, the last generation goes on. Its keys only stay longer.
      chosen = new Generation(now + config.slice(), kept.remove(kept.size() - 1).keys);
    }
    kept.add(chosen);
    all = sorted(kept);
    return chosen;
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

  /** Drops the generations that are dead at a time, and returns the others. */
  private List<Generation> drop(long time, long now) {
    List<Generation> kept = new ArrayList<>(all);
    kept.removeIf(generation -> !isAlive(generation, time));
    MeteredWorkspace.report(config.workspace, bytes(kept) - bytes(all));
    all = kept.isEmpty() ? List.of(config.generation(now, 1, STEADY, 0)) : List.copyOf(kept);
    current = all.get(all.size() - 1);
    behindSince = Long.MAX_VALUE;
    return kept;
  }

  private static long bytes(List<Generation> some) {
    return some.stream().mapToLong(generation -> generation.keys.health().bytes()).sum();
  }
}
