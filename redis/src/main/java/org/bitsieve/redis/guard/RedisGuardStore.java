package org.bitsieve.redis.guard;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.bitsieve.guard.GuardStore;
import org.bitsieve.guard.GuardStore.Complete;
import org.bitsieve.guard.GuardStore.OpenWrite;
import org.bitsieve.guard.GuardStore.Postponed;
import org.bitsieve.guard.GuardStore.Rebuild;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.redis.filter.Catalog;
import org.bitsieve.redis.filter.Generation;
import org.bitsieve.redis.filter.KeyBatch;
import org.bitsieve.redis.filter.LostPiece;
import org.bitsieve.redis.filter.Manifest;
import org.bitsieve.redis.filter.Pieces;
import org.bitsieve.redis.trust.Roster;
import org.bitsieve.spi.Keys;
import org.bitsieve.spi.Threads;
import org.jspecify.annotations.Nullable;

/** One guard's access to the filter, the pins and the leases that guards share in Redis. */
public final class RedisGuardStore implements GuardStore.Handle {
  /** How long a lookup or a write waits for Redis, so that the whole call takes under a second. */
  private static final Duration CALL_TIME = Duration.ofMillis(700);

  /** How often open writes check their pins. */
  private static final Duration UPKEEP_PERIOD = Duration.ofMillis(250);

  private static final Duration OWNER_TIME = Duration.ofSeconds(3);

  /** For lookups and writes. */
  private final GuardFilter foreground;

  /** For rebuilds and upkeep, with the client's whole timeout. */
  private final GuardFilter background;

  /**
   * Only instances with the owner's fingerprint rebuild. An instance takes it when it starts, so a
   * new release displaces an old one, and not the other way round.
   */
  private final Lease owner;

  private final Set<SharedWrite> openWrites = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService upkeep = Threads.daemon("bitsieve-guard-upkeep");
  private volatile boolean hasOwned;

  /**
   * The generations that were there when it first looked. They may lack rows that nobody recorded.
   */
  private @Nullable List<Long> older;

  @SuppressWarnings("FutureReturnValueIgnored") // The task catches its own failures.
  public RedisGuardStore(Catalog catalog, String fingerprint) {
    AtomicReference<@Nullable Roster> roster = new AtomicReference<>();
    Catalog limited = new Catalog(catalog.client.within(CALL_TIME), catalog.name, catalog.policy);
    foreground = new GuardFilter(limited, fingerprint, roster);
    background = new GuardFilter(catalog, fingerprint, roster);
    owner = new Lease(catalog, "owner", fingerprint);
    long period = UPKEEP_PERIOD.toMillis();
    upkeep.scheduleWithFixedDelay(this::keepUp, period, period, TimeUnit.MILLISECONDS);
  }

  private void keepUp() {
    try {
      owns();
      background.pins.forgetOldWrites();
      // Also keeps the roster up to date while the guard's own thread waits for its source.
      long epoch = background.settle().roster().epoch();
      // Writes that are over in an instant never get here.
      List<SharedWrite> writes = openWrites.stream().filter(SharedWrite::isLong).toList();
      if (!writes.isEmpty()) {
        List<Boolean> pinned = background.pins.arePinned(writes.stream().map(w -> w.id).toList());
        for (int i = 0; i < writes.size(); i++) {
          writes.get(i).restoreIfLost(pinned.get(i), epoch);
        }
      }
    } catch (RuntimeException e) {
      // Redis is away, which the guard's state shows. The next round tries again.
    }
  }

  private boolean owns() {
    if (!hasOwned) {
      owner.steal(OWNER_TIME);
      hasOwned = true;
    }
    return owner.tryTake(OWNER_TIME);
  }

  @Override
  public Optional<Complete> inspect(boolean verify) {
    Manifest found = background.settle();
    Generation current = found.current();
    if (older == null) {
      older = found.generations().stream().map(Generation::id).toList();
    }
    if (current == null || !background.isOurs(found) || older.contains(current.id())) {
      return Optional.empty();
    }
    Pieces pieces = new Pieces(background.catalog, current, found.roster());
    try {
      long bits = verify ? pieces.countBits() : Math.max(0, background.catalog.count(current, 0));
      return Optional.of(new Complete(current.id(), current.age(), current.shape().health(bits)));
    } catch (LostPiece e) {
      if (current.equals(background.settle().current())) {
        background.drop();
      }
      return inspect(verify);
    }
  }

  @Override
  public boolean[] mightContain(List<byte[]> keys) {
    return foreground.filter.lookUp(KeyBatch.of(Keys.slices(keys)), new boolean[keys.size()]);
  }

  @Override
  public OpenWrite beginWrite() {
    return new SharedWrite();
  }

  private final class SharedWrite implements OpenWrite {
    final String id = UUID.randomUUID().toString();
    private final long begun = System.nanoTime();
    private final List<byte[]> keys = new ArrayList<>();

    /** The epoch of the roster under which its first keys were pinned. */
    private long epoch;

    private boolean restoring;

    @Override
    public synchronized boolean add(List<byte[]> more) {
      for (List<byte[]> group : Keys.groups(more)) {
        long pinnedIn = foreground.pins.pin(id, group, keys.size());
        if (keys.isEmpty()) {
          epoch = pinnedIn;
          openWrites.add(this);
        }
        keys.addAll(group);
      }
      return foreground.add(more);
    }

    boolean isLong() {
      long age = System.nanoTime() - begun;
      if (age > TimeUnit.DAYS.toNanos(1)) {
        openWrites.remove(this);
      }
      return age > UPKEEP_PERIOD.toNanos() / 2;
    }

    /** A flush takes the first pin. A restart may take only later ones, but changes the epoch. */
    void restoreIfLost(boolean firstIsPinned, long epochNow) {
      List<byte[]> lost;
      synchronized (this) {
        restoring |= !firstIsPinned || epoch != epochNow;
        lost = restoring && openWrites.contains(this) ? List.copyOf(keys) : List.of();
      }
      // Outside the lock, which the caller's own calls must not wait for.
      int from = 0;
      for (List<byte[]> group : Keys.groups(lost)) {
        GuardRebuild.holdCommits(background.catalog);
        background.pins.pin(id, group, from);
        background.add(group);
        from += group.size();
      }
      synchronized (this) {
        epoch = epochNow;
        restoring = false;
      }
    }

    @Override
    public synchronized void close() {
      openWrites.remove(this);
      if (!keys.isEmpty()) {
        foreground.pins.close(id, keys);
        // Again, in case Redis has lost the pins and a rebuild has begun without them.
        foreground.add(keys);
      }
    }
  }

  @Override
  public void invalidate(Duration pause) {
    if (pause.toMillis() > 0) {
      new Lease(foreground.catalog, "pause", foreground.fingerprint).steal(pause);
    }
    foreground.drop();
  }

  @Override
  public Rebuild beginRebuild(
      Callable<Long> capacity, double fpp, KeyHasher hasher, boolean requested) throws Exception {
    if (!owns() || !background.pins.forEachOpen(keys -> {})) {
      throw new Postponed(Postponed.Cause.OTHER_KEYS);
    }
    if (!requested && new Lease(background.catalog, "pause", background.fingerprint).isHeld()) {
      throw new Postponed(Postponed.Cause.PAUSED);
    }
    GuardRebuild rebuild = new GuardRebuild(background);
    try {
      rebuild.begin(capacity, fpp, hasher);
      return rebuild;
    } catch (Exception | Error e) {
      rebuild.close();
      throw e;
    }
  }

  @Override
  public void close() {
    upkeep.shutdownNow();
    foreground.filter.flush();
  }
}
