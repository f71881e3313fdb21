package org.bitsieve.guard;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/** The filter of a guard whose process is the only writer. Lookups take no lock. */
final class LocalStore implements GuardStore {
  private final Map<String, byte[]> pinned = new HashMap<>();
  private volatile @Nullable BloomFilter current;
  private @Nullable BloomFilter next;

  @Override
  public Optional<Complete> inspect(boolean verify) {
    return Optional.ofNullable(current)
        .map(filter -> new Complete(filter.hasher(), filter.health()));
  }

  @Override
  public boolean mightContain(byte[] key) {
    BloomFilter filter = current;
    if (filter == null) {
      throw new FilterUnavailableException("there is no complete filter", null);
    }
    return filter.mightContain(key);
  }

  @Override
  public synchronized void pin(String id, byte[] key) {
    pinned.put(id, key);
  }

  @Override
  public synchronized void unpin(List<String> ids) {
    ids.forEach(pinned::remove);
  }

  @Override
  public synchronized boolean isPinned(String id) {
    return pinned.containsKey(id);
  }

  @Override
  public synchronized void add(byte[] key) {
    try {
      if (next != null) {
        next.add(key);
      }
    } catch (FilterFullException e) {
      // The rebuild is lost, but the filter that answers may still be good.
      next = null;
    }
    BloomFilter filter = current;
    if (filter != null) {
      filter.add(key);
    }
  }

  @Override
  public synchronized void invalidate() {
    current = null;
    next = null;
  }

  @Override
  public Optional<Rebuild> tryRebuild(Callable<Long> capacity, double fpp, KeyHasher hasher)
      throws Exception {
    BloomFilter filter = BloomFilter.create(capacity.call(), fpp, hasher, Workspace.defaults());
    synchronized (this) {
      pinned.values().forEach(filter::add);
      next = filter;
    }
    return Optional.of(
        new Rebuild() {
          @Override
          public void add(ByteSlices keys) {
            filter.add(keys, new boolean[keys.size()]);
          }

          @Override
          public void commit() {
            if (!end(filter, true)) {
              throw new IllegalStateException(
                  "the rebuild was overtaken by an invalidation or by writes");
            }
          }

          @Override
          public void close() {
            end(filter, false);
          }
        });
  }

  private synchronized boolean end(BloomFilter filter, boolean commit) {
    if (next != filter) {
      return false;
    }
    current = commit ? filter : current;
    next = null;
    return true;
  }
}
