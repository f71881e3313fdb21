package org.bitsieve.composite;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.StampedLock;
import org.bitsieve.composite.Slices.Slice;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.internal.disk.MeteredWorkspace;
import org.bitsieve.internal.filter.Batch;
import org.bitsieve.internal.filter.Rates;
import org.bitsieve.internal.growing.GrowingTable;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * Starts and drops the slices of an expiring filter. A slice is dropped once it has been expired
 * for longer than the allowed lateness, by the {@link Watermark} or by a trusted clock.
 */
final class Timeline {
  /*
   * Writers share a lock that a change of the current slice takes alone. Otherwise two of them could
   * put one key into two slices, and both be told that it was new.
   */
  static final int SLICES_PER_TTL = 4;

  /** The slices that are alive at one time. On a trusted clock there are no others. */
  static final int LIVE_SLICES = SLICES_PER_TTL + 1;

  /** A stream of rare events has a slice for each add that is later than the median. */
  private static final int ROOM = Watermark.ADDS / 2 + 1;

  private static final int PROBE_KEYS = 1024;

  /** What the filter was asked to be. */
  record Config(long capacity, double fpp, long ttl, KeyHasher hasher, Workspace workspace) {
    long slice() {
      return (ttl + SLICES_PER_TTL - 1) / SLICES_PER_TTL;
    }

    LocalScalableBloomFilter table(long keys, double rate, long usedBytes) {
      return LocalScalableBloomFilter.create(
          GrowingTable.firstShape(keys, rate, /* fastest= */ false),
          rate,
          hasher,
          workspace.without(usedBytes));
    }

    /** Returns when a slice that starts at this time expires. */
    long expiry(long start) {
      return start + slice() + ttl;
    }
  }

  /** The time of a call. A trusted one is never wrong or late. */
  interface Time {
    long now();

    boolean isTrusted();
  }

  final Config config;
  final Watermark watermark;
  volatile long lateness;

  /** Set once the times are not the system's. */
  volatile boolean hasOwnTime;

  private final StampedLock lock = new StampedLock();
  private volatile Slices slices;

  /** The slice that the next add tries first, or null before any add. Guarded by the lock. */
  private @Nullable Slice current;

  Timeline(Config config, Slices slices, long lateness, Watermark watermark) {
    this.config = config;
    this.slices = slices;
    this.lateness = lateness;
    this.watermark = watermark;
  }

  Timeline copy() {
    Slices now = slices;
    List<Slice> copies =
        now.all().stream().map(s -> new Slice(s.expiry(), s.keys().copy(), s.isProbe())).toList();
    return new Timeline(
        config, new Slices(copies, now.completeFrom()), lateness, new Watermark(watermark.times()));
  }

  Slices slices() {
    return slices;
  }

  boolean add(Time time, long hash, boolean renew) {
    long now = enter(time, 1);
    Slice target = Objects.requireNonNull(current);
    try {
      return renew
          ? target.keys().addHash(hash) && !slices.contains(now, target, hash)
          : !slices.contains(now, target, hash) && target.keys().addHash(hash);
    } catch (FilterFullException e) {
      // At the lowest rates a table holds only so many hashes. Another one follows below.
    } finally {
      lock.tryUnlockRead();
    }
    replaceFull(target, time.isTrusted());
    return add(time, hash, renew);
  }

  int add(Time time, Batch batch) {
    long now = enter(time, batch.count);
    try {
      int taken = Objects.requireNonNull(current).keys().insert(batch);
      Batch fresh = batch.select(true);
      slices.contains(now, current, fresh);
      for (int i = 0; i < fresh.count; i++) {
        fresh.answers[i] = !fresh.answers[i];
      }
      batch.takeSelectedAnswers();
      return taken;
    } finally {
      lock.tryUnlockRead();
    }
  }

  /** Makes a filter that has one slice, and no other writer, start at this time. */
  void restart(long now) {
    Slice only = new Slice(config.expiry(now), slices.all().get(0).keys(), false);
    slices = new Slices(List.of(only), Watermark.NONE);
  }

  /** Takes the writers' lock, makes the slice of the time current, and returns that time. */
  private long enter(Time time, int keys) {
    long stamp = lock.readLock();
    try {
      // Read under the lock, a running clock is never behind a slice that was dropped.
      long now = time.now();
      if (!time.isTrusted()) {
        watermark.record(now, keys);
      }
      if (current != null && takes(current, now) && !isDue(now, time.isTrusted())) {
        checkComplete(now, time.isTrusted());
        return now;
      }
      lock.unlockRead(stamp);
      stamp = lock.writeLock();
      now = time.now();
      advance(now, time.isTrusted());
      stamp = lock.tryConvertToReadLock(stamp);
      return now;
    } catch (RuntimeException | Error e) {
      lock.unlock(stamp);
      throw e;
    }
  }

  private boolean takes(Slice slice, long now) {
    return covers(slice, now) && !(slice.isProbe() && slice.keys().layerCount() > 1);
  }

  private boolean covers(Slice slice, long now) {
    return now >= start(slice) && now < start(slice) + config.slice();
  }

  private long start(Slice slice) {
    return slice.expiry() - config.expiry(0);
  }

  private boolean isDue(long now, boolean trusted) {
    long due = slices.all().get(0).expiry() + lateness;
    return !trusted && now >= due && watermark.hasReached(due);
  }

  private void checkComplete(long now, boolean trusted) {
    if (!trusted) {
      slices.checkComplete(now);
    }
  }

  private void advance(long now, boolean trusted) {
    List<Slice> all = slices.all();
    if (current == null && all.size() == 1 && all.get(0).keys().health().keys() == 0) {
      restart(now);
    }
    checkComplete(now, trusted);
    if (isDue(now, trusted)) {
      drop(Math.min(now, watermark.time() - lateness));
    }
    Slice latest = latest(now);
    current = latest != null && takes(latest, now) ? latest : startSlice(now, trusted);
  }

  /** Returns the table that was started last for this time. */
  private @Nullable Slice latest(long time) {
    List<Slice> all = slices.all();
    for (int i = all.size() - 1; i >= 0 && time < all.get(i).expiry(); i--) {
      if (covers(all.get(i), time)) {
        return all.get(i);
      }
    }
    return null;
  }

  private void drop(long time) {
    Slices kept = slices.withoutExpired(time);
    MeteredWorkspace.report(config.workspace, kept.bytes() - slices.bytes());
    if (kept.all().isEmpty()) {
      // A file must have a slice.
      kept =
          kept.with(
              new Slice(kept.completeFrom(), config.table(1, config.fpp / LIVE_SLICES, 0), true));
    }
    slices = kept;
    // The last add may have gone to a slice that is now garbage.
    current = kept.all().get(0);
  }

  @SuppressWarnings("ReferenceEquality")
  private void replaceFull(Slice full, boolean trusted) {
    long stamp = lock.writeLock();
    try {
      if (latest(start(full)) == full) {
        current = startSlice(start(full), trusted);
      }
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  private Slice startSlice(long now, boolean trusted) {
    long newest = start(slices.all().get(slices.all().size() - 1));
    long start = now - Math.floorMod(now - newest, config.slice());
    Slice before = latest(latest(now) != null ? now : start - 1);
    boolean follows = before != null;
    boolean replacesFull = before != null && covers(before, now) && !before.isProbe();
    long lately = before == null ? 0 : before.keys().health().keys();
    // A median leaves slices on both sides of it.
    int shares = trusted ? LIVE_SLICES : LIVE_SLICES + 1 + 2 * latenessSlices();
    if (trusted) {
      // The first time in a process may be wrong, so it is believed only as far as the file's.
      drop(current != null || follows ? now : Math.min(now, newest));
    } else {
      checkRoom(now, shares);
    }
    boolean isProbe = !trusted && !replacesFull && lately < PROBE_KEYS / 2;
    long keys = Math.max(1 + config.capacity / SLICES_PER_TTL, lately + lately / 8);
    double rate = rate(shares, isProbe);
    long mostHashes = (long) (rate / Rates.floor(2));
    if (mostHashes == 0 || (replacesFull && mostHashes < lately / 8)) {
      throw new FilterFullException(config.capacity, "it cannot grow further at this rate");
    }
    keys = Math.min(isProbe ? PROBE_KEYS : keys, mostHashes);
    Slice started =
        new Slice(config.expiry(start), config.table(keys, rate, slices.bytes()), isProbe);
    slices = slices.with(started);
    return started;
  }

  private int latenessSlices() {
    return (int) ((lateness + config.slice() - 1) / config.slice());
  }

  /** Each lookup reads every later slice, so outliers in the future get only so many. */
  private void checkRoom(long now, int shares) {
    long median = watermark.time();
    long between = slices.all().stream().filter(s -> start(s) > median && start(s) < now).count();
    if (between >= ROOM + shares || slices.all().size() >= 16 * (ROOM + shares)) {
      throw new FilterFullException(
          config.capacity,
          "it holds too many times that lie far apart to take "
              + Instant.ofEpochMilli(now)
              + "; correct the times, or allow more with withLateness");
    }
  }

  /**
   * A slice gets an equal share of the rate while there is one. Probes and further slices divide
   * the part that scalable filters leave unused.
   */
  private double rate(int shares, boolean isProbe) {
    double taken = slices.all().stream().mapToDouble(slice -> slice.keys().fpp()).sum();
    double share = config.fpp / shares;
    double spare = (1 - GrowingTable.USED_SHARE) * config.fpp;
    double left = config.fpp - GrowingTable.USED_SHARE * taken;
    return !isProbe && left - GrowingTable.USED_SHARE * share > spare / 2
        ? share
        : Math.min(left, spare) / (ROOM + shares);
  }
}
