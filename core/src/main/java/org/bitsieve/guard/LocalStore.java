package org.bitsieve.guard;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.guard.GuardStore.Complete;
import org.bitsieve.guard.GuardStore.OpenWrite;
import org.bitsieve.guard.GuardStore.Postponed;
import org.bitsieve.guard.GuardStore.Rebuild;
import org.bitsieve.internal.keys.KeyLists;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/** A guard's filter on the heap. Lookups take no lock. */
class LocalStore implements GuardStore.Handle {
  /** The filter is gone, though nothing is broken. */
  static final class Dropped extends FilterUnavailableException {
    Dropped() {
      super("the filter may have lost keys", null);
    }
  }

  private static final int PAUSE_PER_SCAN = 4;

  private record ClosedWrite(long closedAt, List<byte[]> packedKeys) {}

  private final Set<LocalWrite> open = new HashSet<>();
  private final Deque<ClosedWrite> recent = new ArrayDeque<>();
  private volatile @Nullable BloomFilter current;
  private @Nullable BloomFilter next;

  /** When the last rebuild was committed. */
  private volatile long builtAt;

  /** Until the first rebuild, the last commit of an earlier process may still be on its way. */
  private boolean needsOpenWrites = true;

  private long scanNanos;
  private long pausedUntil = System.nanoTime();

  @Override
  public Optional<Complete> inspect(boolean verify) {
    long now = System.nanoTime();
    forgetWritesClosedBefore(now - GuardStore.LATE_COMMIT_TIME.toNanos());
    return Optional.ofNullable(current)
        .map(filter -> new Complete(builtAt, Duration.ofNanos(now - builtAt), filter.health()));
  }

  private synchronized void forgetWritesClosedBefore(long time) {
    while (!recent.isEmpty() && recent.getFirst().closedAt - time < 0) {
      recent.removeFirst();
    }
  }

  @Override
  public boolean[] mightContain(List<byte[]> keys) {
    BloomFilter filter = current;
    if (filter == null) {
      throw new Dropped();
    }
    boolean[] present = new boolean[keys.size()];
    for (int i = 0; i < present.length; i++) {
      present[i] = filter.mightContain(keys.get(i));
    }
    return present;
  }

  @Override
  public OpenWrite beginWrite() {
    return new LocalWrite();
  }

  private final class LocalWrite implements OpenWrite {
    private final List<byte[]> pinned = new ArrayList<>();

    @Override
    public boolean add(List<byte[]> keys) {
      synchronized (LocalStore.this) {
        open.add(this);
        pinned.addAll(keys);
        return LocalStore.this.add(keys);
      }
    }

    @Override
    public void close() {
      synchronized (LocalStore.this) {
        if (open.remove(this)) {
          recent.addLast(
              new ClosedWrite(
                  System.nanoTime(),
                  KeyLists.groups(pinned).stream().map(KeyLists::pack).toList()));
        }
      }
    }
  }

  /**
   * Adds keys to both filters. Returns false if the one that answers was full, and so was dropped.
   */
  synchronized boolean add(List<byte[]> keys) {
    boolean hadFilter = current != null;
    next = addOrDrop(next, keys);
    current = addOrDrop(current, keys);
    return !hadFilter || current != null;
  }

  /** Drops both filters, and tells whether one answered. */
  private boolean drop() {
    boolean hadFilter = current != null;
    current = null;
    next = null;
    return hadFilter;
  }

  synchronized boolean needsOpenWrites() {
    return needsOpenWrites;
  }

  /**
   * Drops both filters, when a transaction that is still open may have a key that nothing will
   * report. However often that happens, scans take only a part of the database's time.
   */
  synchronized boolean dropUntilWritesEnd() {
    if (current != null) {
      pausedUntil = builtAt + PAUSE_PER_SCAN * scanNanos;
    }
    needsOpenWrites = true;
    return drop();
  }

  /** Returns the filter, or null if it cannot take the keys. */
  private static @Nullable BloomFilter addOrDrop(@Nullable BloomFilter filter, List<byte[]> keys) {
    try {
      if (filter != null) {
        keys.forEach(filter::add);
      }
      return filter;
    } catch (FilterFullException e) {
      return null;
    }
  }

  @Override
  public synchronized void invalidate(Duration pause) {
    drop();
    pausedUntil = System.nanoTime() + pause.toNanos();
  }

  @Override
  public Rebuild beginRebuild(
      Callable<Long> capacity, double fpp, KeyHasher hasher, boolean requested) throws Exception {
    synchronized (this) {
      if (!requested && System.nanoTime() - pausedUntil < 0) {
        throw new Postponed(Postponed.Cause.PAUSED);
      }
    }
    BloomFilter filter = BloomFilter.create(capacity.call(), fpp, hasher, Workspace.defaults());
    List<ClosedWrite> closed;
    synchronized (this) {
      open.forEach(write -> write.pinned.forEach(filter::add));
      closed = List.copyOf(recent);
      next = filter;
    }
    for (ClosedWrite write : closed) {
      write.packedKeys.forEach(packed -> KeyLists.unpack(packed).forEach(filter::add));
    }
    return new LocalRebuild(filter);
  }

  private final class LocalRebuild implements Rebuild {
    private final BloomFilter filter;
    private @Nullable Long firstKeysAt;

    LocalRebuild(BloomFilter filter) {
      this.filter = filter;
    }

    @Override
    public boolean mayLackPins() {
      return needsOpenWrites();
    }

    @Override
    public void add(List<byte[]> keys) {
      firstKeysAt = firstKeysAt == null ? System.nanoTime() : firstKeysAt;
      filter.add(KeyLists.slices(keys), new boolean[keys.size()]);
    }

    @Override
    public void commit() throws Postponed {
      synchronized (LocalStore.this) {
        if (next != filter) {
          throw new Postponed(Postponed.Cause.OVERTAKEN);
        }
        builtAt = System.nanoTime();
        scanNanos = firstKeysAt == null ? 0 : builtAt - firstKeysAt;
        current = filter;
        needsOpenWrites = false;
      }
    }

    @Override
    public void close() {
      synchronized (LocalStore.this) {
        next = null;
      }
    }
  }

  @Override
  public void close() {}
}
