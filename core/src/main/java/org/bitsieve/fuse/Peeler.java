package org.bitsieve.fuse;

import java.util.Arrays;
import org.bitsieve.internal.base.Mix;

/** Solves shards, one after another, in arrays that it keeps. Not thread-safe. */
final class Peeler {
  /*
   * A slot that only one key uses can be set last, to whatever that key needs. Taking such keys away
   * frees more slots; if all keys go, the slots are set in the reverse order.
   *
   * While peeling, a slot's word holds its number of keys in the low half and the sum of their
   * indexes in the high half, which is the key's index once one is left.
   */
  private static final int TRIES_PER_SIZE = 8;

  /** A solved shard, and its slots packed into words. */
  @SuppressWarnings("ArrayRecordComponent") // Handed over once, and never compared.
  record Solved(Shard shard, long[] words) {}

  private final int shardBits;
  private final int width;
  private long[] slots = {};
  private int[] order = {};
  private int[] pending = new int[1024];

  Peeler(int shardBits, int width) {
    this.shardBits = shardBits;
    this.width = width;
  }

  /** Solves for distinct hashes, in more segments than {@code starts} only if it must. */
  Solved solve(long[] hashes, int count, long starts, int segmentBits) {
    for (int attempt = 0; ; attempt++) {
      Shard shard = new Shard(starts, segmentBits, Mix.draw(0, attempt) | 1);
      if (peel(shard, hashes, count)) {
        return new Solved(shard, assign(shard, hashes, count));
      }
      if (attempt % TRIES_PER_SIZE == TRIES_PER_SIZE - 1) {
        // Slowly at first. Only keys that were chosen to crowd one place need much more.
        starts += 1 + starts * attempt / 512;
      }
    }
  }

  private boolean peel(Shard shard, long[] hashes, int count) {
    int size = Math.toIntExact(shard.slots());
    if (slots.length < size) {
      slots = new long[size];
    }
    order = order.length < count ? new int[count + count / 64] : order;
    Arrays.fill(slots, 0, size, 0);
    int bits = shard.segmentBits();
    for (int key = 0; key < count; key++) {
      long first = Shard.firstSlot(hashes[key] << shardBits, shard.starts(), bits);
      long mixed = hashes[key] * shard.multiplier();
      long entry = (long) key << 32 | 1;
      slots[(int) first] += entry;
      for (int probe = 1; probe < Shard.PROBES; probe++) {
        slots[(int) Shard.laterSlot(first, mixed, probe, bits)] += entry;
      }
    }
    int peeled = 0;
    for (int scanned = 0; scanned < size; scanned++) {
      if ((int) slots[scanned] == 1) {
        peeled = cascade(shard, hashes, scanned, peeled);
      }
    }
    return peeled == count;
  }

  /** Peels a slot, and all that this frees behind the scan. Returns the keys peeled so far. */
  private int cascade(Shard shard, long[] hashes, int scanned, int peeled) {
    int bits = shard.segmentBits();
    pending[0] = scanned;
    for (int top = 1; top > 0; ) {
      int slot = pending[--top];
      long entry = slots[slot];
      if ((int) entry != 1) {
        continue;
      }
      pending =
          top + Shard.PROBES < pending.length
              ? pending
              : Arrays.copyOf(pending, 2 * pending.length);
      long hash = hashes[(int) (entry >>> 32)];
      long first = Shard.firstSlot(hash << shardBits, shard.starts(), bits);
      long mixed = hash * shard.multiplier();
      top = leave((int) first, entry, scanned, top);
      for (int probe = 1; probe < Shard.PROBES; probe++) {
        top = leave((int) Shard.laterSlot(first, mixed, probe, bits), entry, scanned, top);
      }
      // The slot keeps its key's index, with a count of 0.
      slots[slot] = entry - 1;
      order[peeled++] = slot;
    }
    return peeled;
  }

  /** Takes a key out of a slot, and stacks the slot if one key is left; without a branch. */
  private int leave(int slot, long entry, int scanned, int top) {
    slots[slot] -= entry;
    pending[top] = slot;
    return top + (((((int) slots[slot] ^ 1) - 1) & (slot - scanned)) >>> 31);
  }

  private long[] assign(Shard shard, long[] hashes, int count) {
    int bits = shard.segmentBits();
    for (int i = count - 1; i >= 0; i--) {
      int slot = order[i];
      long hash = hashes[(int) (slots[slot] >>> 32)];
      long first = Shard.firstSlot(hash << shardBits, shard.starts(), bits);
      long mixed = hash * shard.multiplier();
      // The slot is one of the four, so its old content cancels out.
      long value = Shard.fingerprint(hash, width) ^ slots[slot] ^ slots[(int) first];
      for (int probe = 1; probe < Shard.PROBES; probe++) {
        value ^= slots[(int) Shard.laterSlot(first, mixed, probe, bits)];
      }
      slots[slot] = value;
    }
    long[] words = new long[Math.toIntExact(shard.words(width))];
    for (int slot = 0, size = (int) shard.slots(); slot < size; slot++) {
      long bit = (long) slot * width;
      words[(int) (bit >>> 6)] |= slots[slot] << bit;
      if ((bit & 63) + width > Long.SIZE) {
        words[(int) (bit >>> 6) + 1] = slots[slot] >>> -bit;
      }
    }
    return words;
  }
}
