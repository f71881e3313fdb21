package org.bitsieve.internal.growing;

import java.util.Arrays;
import org.bitsieve.store.FilterUnavailableException;

/**
 * Frees one of a key's slots. The whole chain of moves is found, breadth first, before any is made,
 * so a failure changes nothing. Not thread-safe.
 */
public final class Evictions {
  private static final int AHEAD = 16;
  private static final int MAX_NODES = 1 << 13;

  /** Decides whether one of two slots that hold the same key may be given up. */
  public interface Duplicates {
    boolean giveUp(long firstWindow, long fingerprint);
  }

  private final Windows geometry;
  private final Slots slots;
  private final Duplicates duplicates;

  // Node i is a slot, the item that would move into it, and the node that item would come from.
  private long[] targets = new long[32];
  private long[] items = new long[32];
  private int[] parents = new int[32];
  private int size;

  /** Its last element only keeps the JIT from dropping the loads that fetch ahead. */
  private final long[] others = new long[AHEAD + 1];

  public Evictions(Windows geometry, Slots slots, Duplicates duplicates) {
    this.geometry = geometry;
    this.slots = slots;
    this.duplicates = duplicates;
  }

  /** Puts a key into one of its slots, and tells whether there was a way. */
  public boolean insert(long first, long second, long fingerprint) {
    int free = Integer.numberOfTrailingZeros(slots.freeIn(first) | slots.freeIn(second) << 2);
    if (free < Slots.PLACES) {
      slots.fill(Slots.slot(first, second, free), fingerprint << 2 | free);
      return true;
    }
    size = 0;
    if (expand(-1, first, second, fingerprint)) {
      return true;
    }
    long limit = Math.min(MAX_NODES, 16 * geometry.windows());
    for (int node = 0, fetched = 0; node < size && size < limit; node++) {
      if (node == fetched) {
        fetched = fetchAhead(node);
      }
      long item = slots.own(targets[node]);
      long window = targets[node] - (item & 1);
      boolean inSecond = (item & 2) != 0;
      long other = others[node % AHEAD];
      if (expand(node, inSecond ? other : window, inSecond ? window : other, item >>> 2)) {
        return true;
      }
    }
    return false;
  }

  /** Finds the other windows of the next nodes' keys, with their cache misses overlapped. */
  private int fetchAhead(int from) {
    int to = Math.min(size, from + AHEAD);
    for (int node = from; node < to; node++) {
      long item = slots.own(targets[node]);
      long window = targets[node] - (item & 1);
      if (window < 0 || window >= geometry.windows()) {
        throw new FilterUnavailableException(
            "the cuckoo filter's file is malformed; build it again", null);
      }
      others[node % AHEAD] = geometry.otherWindow(window, item);
    }
    long sum = 0;
    for (int node = from; node < to; node++) {
      sum += slots.own(others[node % AHEAD]);
    }
    others[AHEAD] = sum;
    return to;
  }

  /** Tries the places of the key that must leave the parent's slot, and finishes if one is free. */
  private boolean expand(int parent, long first, long second, long fingerprint) {
    for (int place = 0; place < Slots.PLACES; place++) {
      long slot = Slots.slot(first, second, place);
      long item = fingerprint << 2 | place;
      long held = slots.own(slot);
      if (held == 0) {
        slots.fill(slot, item);
        moveAlong(parent);
        return true;
      }
      if (held != item) {
        // Going straight back is the only short cycle, and a shortest chain has no cycle at all.
        if (parent < 0 || parents[parent] < 0 || targets[parents[parent]] != slot) {
          push(slot, item, parent);
        }
      } else if (parent >= 0
          && slot != targets[parent]
          && !isOnChain(slot, parent)
          && duplicates.giveUp(first, fingerprint)) {
        moveAlong(parent);
        return true;
      }
    }
    return false;
  }

  private boolean isOnChain(long slot, int node) {
    for (; node >= 0; node = parents[node]) {
      if (targets[node] == slot) {
        return true;
      }
    }
    return false;
  }

  private void push(long slot, long item, int parent) {
    if (size == targets.length) {
      targets = Arrays.copyOf(targets, 2 * size);
      items = Arrays.copyOf(items, 2 * size);
      parents = Arrays.copyOf(parents, 2 * size);
    }
    targets[size] = slot;
    items[size] = item;
    parents[size++] = parent;
  }

  private void moveAlong(int node) {
    for (; node >= 0; node = parents[node]) {
      slots.replace(targets[node], items[node]);
    }
  }
}
