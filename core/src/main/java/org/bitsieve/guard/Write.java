package org.bitsieve.guard;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.guard.GuardStatus.State;
import org.bitsieve.store.FilterUnavailableException;

/**
 * The bracket around a transaction that creates keys: {@link #record} each before the commit, and
 * close this after the commit or rollback, within a day. Thread-safe.
 */
public final class Write implements AutoCloseable {
  /*
   * A key is pinned before it is added, and unpinned after the commit. A rebuild starts taking adds,
   * then takes the pinned keys, then scans. So a key is pinned in time, or added in time, or already
   * committed; and nobody waits for anybody.
   */
  private static final int KEYS_PER_HOLD = 16;

  private final Settings settings;
  private final Keeper keeper;
  private final List<String> ids = new ArrayList<>();

  /** The keys whose recording succeeded, by id. */
  private final Map<String, byte[]> pins = new LinkedHashMap<>();

  private final long begun = System.nanoTime();
  private boolean closed;
  private boolean lostPins;

  Write(Settings settings, Keeper keeper) {
    this.settings = settings;
    this.keeper = keeper;
  }

  /**
   * Makes sure that no reader will deny this key. A generated id is recorded once it is known.
   *
   * @throws FilterUnavailableException if that cannot be done; the transaction must then not commit
   */
  public synchronized void record(Object key) {
    if (closed) {
      throw new IllegalStateException("this write is closed");
    }
    byte[] bytes = settings.bytes(key);
    String id = UUID.randomUUID().toString();
    ids.add(id);
    settings.store().pin(id, bytes);
    add(bytes);
    pins.put(id, bytes);
    keeper.openWrites.add(this);
  }

  /** Restores its pins if a flush of the store took them, so that the next rebuild has its keys. */
  synchronized void repinIfLost() {
    long age = System.nanoTime() - begun;
    if (closed || age > TimeUnit.DAYS.toNanos(1)) {
      keeper.openWrites.remove(this);
    } else if (age > GuardStore.REPIN_PERIOD.toNanos()) {
      // The first pin is the first to be restored, so a flush in the middle is noticed too.
      lostPins = lostPins || !settings.store().isPinned(pins.keySet().iterator().next());
      if (lostPins) {
        int done = 0;
        for (Map.Entry<String, byte[]> pin : pins.entrySet()) {
          if (done++ % KEYS_PER_HOLD == 0) {
            settings.store().holdRebuilds();
          }
          settings.store().pin(pin.getKey(), pin.getValue());
          add(pin.getValue());
        }
        lostPins = false;
      }
    }
  }

  /** A filter that cannot take the key is dropped, which serves as well: it then denies nothing. */
  private void add(byte[] key) {
    try {
      settings.store().add(key);
    } catch (FilterFullException | FilterUnavailableException e) {
      settings.store().invalidate();
      keeper.enter(State.LOADING, "an add was refused: " + e.getMessage());
    }
  }

  /** Never throws, since the transaction has ended. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    keeper.openWrites.remove(this);
    try {
      // Again, in case a shared store has been flushed since, and its pins with it.
      pins.values().forEach(this::add);
      settings.store().unpin(ids);
    } catch (RuntimeException e) {
      if (!pins.isEmpty()) {
        keeper.owedInvalidations.incrementAndGet();
        keeper.enter(State.UNAVAILABLE, String.valueOf(e.getMessage()));
      }
    }
  }
}
