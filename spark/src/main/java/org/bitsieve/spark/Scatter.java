package org.bitsieve.spark;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Queue;
import org.bitsieve.spi.Keys;
import org.bitsieve.spi.Shards;
import scala.Tuple2;

/**
 * Regroups blocks of hashes by shard, so that the shuffle moves arrays and not an object per key.
 */
final class Scatter implements Iterator<Tuple2<Integer, long[]>> {
  private static final int BUFFERED_HASHES = 1 << 21;

  private final Iterator<long[]> blocks;
  private final Shards sharding;
  private final long[][] buffers;
  private final int[] sizes;
  private final Queue<Tuple2<Integer, long[]>> ready = new ArrayDeque<>();
  private int drained;

  Scatter(Iterator<long[]> blocks, Shards sharding) {
    this.blocks = blocks;
    this.sharding = sharding;
    buffers = new long[sharding.count()][Math.min(Keys.BATCH, BUFFERED_HASHES / sharding.count())];
    sizes = new int[sharding.count()];
  }

  @Override
  public boolean hasNext() {
    while (ready.isEmpty() && blocks.hasNext()) {
      for (long hash : blocks.next()) {
        int shard = sharding.shardOf(hash);
        buffers[shard][sizes[shard]++] = Shards.inner(hash);
        if (sizes[shard] == buffers[shard].length) {
          emit(shard);
        }
      }
    }
    for (; ready.isEmpty() && drained < sizes.length; drained++) {
      emit(drained);
    }
    return !ready.isEmpty();
  }

  private void emit(int shard) {
    if (sizes[shard] > 0) {
      ready.add(new Tuple2<>(shard, Arrays.copyOf(buffers[shard], sizes[shard])));
      sizes[shard] = 0;
    }
  }

  @Override
  public Tuple2<Integer, long[]> next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return ready.remove();
  }
}
