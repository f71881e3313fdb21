package org.bitsieve.internal.filter;

import java.util.Objects;
import org.bitsieve.filter.HashFilter;

/**
 * Answers a very large batch a region of the table at a time. Each cache line is then fetched once
 * for several keys, where overlapping misses can only make each one cheaper.
 */
final class RegionOrder {
  static final int MAX_KEYS = 1 << 22;

  private static final int REGION_BITS = 6;

  private RegionOrder() {}

  static void lookUp(HashFilter filter, Hashes source, boolean[] answers) {
    int total = source.size();
    Objects.checkFromIndexSize(0, total, answers.length);
    int slabs = 1 + (total - 1) / MAX_KEYS;
    int slab = 1 + (total - 1) / slabs;
    // A region has a fixed share of the arrays, and is answered whenever that is full.
    int share = (slab >> REGION_BITS) + (slab >> (REGION_BITS + 4)) + 1;
    long[] hashes = new long[share << REGION_BITS];
    int[] places = new int[hashes.length];
    int[] counts = new int[1 << REGION_BITS];
    source.forEach(
        (batch, from) -> {
          for (int i = 0; i < batch.count; i++) {
            int region = (int) (batch.hashes[i] >>> (Long.SIZE - REGION_BITS));
            int at = region * share + counts[region]++;
            hashes[at] = batch.hashes[i];
            places[at] = from + i;
            if (counts[region] == share) {
              answer(filter, hashes, places, region * share, share, answers);
              counts[region] = 0;
            }
          }
        });
    for (int region = 0; region < counts.length; region++) {
      answer(filter, hashes, places, region * share, counts[region], answers);
    }
  }

  private static void answer(
      HashFilter filter, long[] hashes, int[] places, int from, int count, boolean[] answers) {
    for (int i = from; i < from + count; i++) {
      answers[places[i]] = filter.mightContainHash(hashes[i]);
    }
  }
}
