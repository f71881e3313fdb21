package org.bitsieve.guard;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.bitsieve.guard.GuardStore.Complete;
import org.bitsieve.guard.GuardStore.Rebuild;
import org.bitsieve.internal.changelog.ChangeLog;
import org.bitsieve.internal.changelog.LogFollower;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.FilterUnavailableException;
import org.jspecify.annotations.Nullable;

/** A filter on the heap that gets its new keys from a table's change log. */
final class FollowingStore extends LocalStore implements ChangeLog.Sink {
  /*
   * A rebuild takes the log's keys from the moment it is begun, and then scans. So a key is read from
   * the log in time, or was committed before the scan. A gap drops both filters.
   */

  private static final Duration MAX_WAIT = Duration.ofMillis(250);

  /** A first read may have to wait for a connection to be made. */
  private static final Duration MAX_WAIT_TO_REBUILD = Duration.ofMinutes(1);

  private static final long NEVER = TimeUnit.DAYS.toNanos(1);

  private final GuardSettings settings;
  private final @Nullable Duration maxStaleness;
  private final LogFollower follower;

  FollowingStore(JdbcKeys keys, GuardSettings settings, @Nullable Duration maxStaleness) {
    super(/* needsOpenWrites= */ false);
    this.settings = settings;
    this.maxStaleness = maxStaleness;
    follower =
        keys.follow(this, maxStaleness == null ? NEVER : Math.min(NEVER, nanos(maxStaleness) / 4));
  }

  private static long nanos(Duration time) {
    return TimeUnit.NANOSECONDS.convert(time);
  }

  @Override
  public void addKeys(List<Object> keys) {
    add(settings.allStoredForms(keys));
  }

  @Override
  public void gap(String why) {
    if (drop()) {
      GuardState.LOG.log(Level.INFO, "{0} drops its filter: {1}", settings.name(), why);
    }
  }

  /** The guard calls it several times a second, which keeps an idle follower up to date. */
  @Override
  public Optional<Complete> inspect(boolean verify) {
    boolean inTime = awaitRead(MAX_WAIT);
    Optional<Complete> filter = super.inspect(verify);
    if (filter.isPresent() && !isFresh(inTime)) {
      throw slow();
    }
    return filter;
  }

  private boolean isFresh(boolean justRead) {
    return maxStaleness == null ? justRead : follower.isWithin(nanos(maxStaleness));
  }

  @Override
  public boolean catchUp(boolean fully) {
    boolean waits = fully || maxStaleness == null;
    if (!(waits ? awaitRead(MAX_WAIT) : isFresh(false))) {
      throw slow();
    }
    return true;
  }

  private static FilterUnavailableException slow() {
    return new FilterUnavailableException("the change log was not read in time", null);
  }

  /** Tells whether a read that began after this call has ended in time, and throws if it failed. */
  private boolean awaitRead(Duration limit) {
    try {
      follower.nextRead().get(limit.toNanos(), TimeUnit.NANOSECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNull(e.getCause());
      throw new FilterUnavailableException(
          Objects.requireNonNullElse(cause.getMessage(), cause.toString()), e);
    }
  }

  @Override
  public Rebuild beginRebuild(
      Callable<Long> capacity, double fpp, KeyHasher hasher, boolean requested) throws Exception {
    // The first read is a gap, which would waste the scan.
    if (!awaitRead(MAX_WAIT_TO_REBUILD)) {
      throw slow();
    }
    return super.beginRebuild(capacity, fpp, hasher, requested);
  }

  @Override
  public void close() {
    follower.close();
  }
}
