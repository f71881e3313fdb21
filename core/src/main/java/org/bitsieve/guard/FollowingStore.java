package org.bitsieve.guard;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.bitsieve.guard.GuardStore.Complete;
import org.bitsieve.guard.GuardStore.Rebuild;
import org.bitsieve.internal.changelog.ChangeLog;
import org.bitsieve.internal.changelog.LogFollower;
import org.bitsieve.key.KeyHasher;
import org.jspecify.annotations.Nullable;

/** A filter on the heap that gets its new keys from a table's change log, and so lags behind. */
final class FollowingStore extends LocalStore implements ChangeLog.Sink {
  /*
   * A rebuild takes the log's keys from the moment it is begun, and then scans. So a key is read from
   * the log in time, or was committed before the scan. A gap drops both filters.
   */

  /** A first read may have to wait for a connection to be made. */
  private static final Duration MAX_WAIT_TO_REBUILD = Duration.ofMinutes(1);

  /** One query finds about so many further keys at the cost of its first. */
  private static final int KEYS_PER_LOOKUP = 16;

  private static final long MAX_STALE_NANOS = TimeUnit.DAYS.toNanos(1);

  private final GuardSettings settings;
  private final LogFollower follower;

  /** 0 if a denial must wait for a read. */
  private final long staleNanos;

  FollowingStore(JdbcKeys keys, GuardSettings settings, @Nullable Duration maxStaleness) {
    this.settings = settings;
    staleNanos =
        maxStaleness == null
            ? 0
            : Math.min(MAX_STALE_NANOS, TimeUnit.NANOSECONDS.convert(maxStaleness));
    follower = keys.follow(this);
  }

  @Override
  public void addKeys(List<Object> keys) {
    if (!keys.isEmpty()) {
      add(settings.allStoredForms(keys));
    }
  }

  @Override
  public void gap(String why) {
    if (dropUntilWritesEnd()) {
      GuardState.LOG.log(Level.INFO, "{0} drops its filter: {1}", settings.name(), why);
    }
  }

  @Override
  public Optional<Complete> inspect(boolean verify) {
    if (!hasReadUpTo(System.nanoTime() - staleNanos)) {
      follower.checkHealthy();
    }
    return super.inspect(verify);
  }

  @Override
  synchronized boolean needsOpenWrites() {
    return follower.isAheadOfCommits() || super.needsOpenWrites();
  }

  boolean hasReadUpTo(long nanoTime) {
    return follower.hasReadUpTo(nanoTime);
  }

  /**
   * Brings the filter up to date before some keys are denied. Returns false if they should pass
   * instead, since that is cheaper or there is no connection.
   *
   * @param thrifty whether lookups may pass for being cheaper
   */
  boolean catchUp(int keys, boolean thrifty) {
    int lookups = 1 + keys / KEYS_PER_LOOKUP;
    if (staleNanos == 0) {
      return (!thrifty || follower.isWorthWaiting(lookups))
          && follower.awaitRead(lookups, /* urgent= */ !thrifty);
    }
    long now = System.nanoTime();
    if (!thrifty || follower.isWorthReading(lookups, staleNanos / 2)) {
      follower.refreshSince(now - staleNanos / 2);
    }
    return hasReadUpTo(now - staleNanos)
        || (!thrifty && follower.awaitRead(lookups, /* urgent= */ true));
  }

  @Override
  public Rebuild beginRebuild(
      Callable<Long> capacity, double fpp, KeyHasher hasher, boolean requested) throws Exception {
    // The first read is a gap, which would waste the scan.
    follower.awaitRead(MAX_WAIT_TO_REBUILD);
    return super.beginRebuild(capacity, fpp, hasher, requested);
  }

  @Override
  public void close() {
    follower.close();
  }
}
