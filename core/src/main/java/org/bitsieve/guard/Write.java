package org.bitsieve.guard;

import java.util.List;
import org.bitsieve.guard.GuardStatus.State;
import org.bitsieve.store.FilterUnavailableException;

/**
 * Tells a guard about the keys that one transaction creates. {@link #record} each key after its
 * insert and before the commit. Close this after the commit or rollback, within a day. Thread-safe.
 */
public final class Write implements AutoCloseable {
  /*
   * A key is pinned before it is added, and stays so until after the commit. A rebuild starts taking
   * adds, then takes the pinned keys, then scans. So a key is pinned in time, or added in time, or
   * already committed; and nobody waits for anybody.
   */
  private final GuardSettings settings;
  private final GuardState state;
  private final GuardStore.OpenWrite pins;
  private boolean recorded;
  private boolean closed;

  Write(GuardSettings settings, GuardState state, GuardStore.OpenWrite pins) {
    this.settings = settings;
    this.state = state;
    this.pins = pins;
  }

  /**
   * Makes sure that no guard will deny this key. Record a generated id as soon as it is known.
   *
   * @throws FilterUnavailableException if the key cannot be recorded; the transaction must then not
   *     commit
   * @throws IllegalArgumentException if the key is not of the column's type
   */
  public void record(Object key) {
    recordAll(List.of(key));
  }

  /** As {@link #record}, for many keys in a few round trips. */
  public synchronized void recordAll(Iterable<?> keys) {
    if (closed) {
      throw new IllegalStateException("this write is closed");
    }
    List<byte[]> forms = settings.allStoredForms(keys);
    if (forms.isEmpty()) {
      return;
    }
    if (!pins.add(forms)) {
      state.enter(State.LOADING, "the filter was too full for a write");
    }
    recorded = true;
  }

  /** Never throws, since the transaction has ended. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    try {
      pins.close();
    } catch (RuntimeException e) {
      if (recorded) {
        state.wantInvalidation(State.UNAVAILABLE, String.valueOf(e.getMessage()));
      }
    }
  }
}
