package org.bitsieve.spark;

import java.util.Iterator;
import java.util.function.Supplier;
import org.apache.spark.SparkEnv;
import org.bitsieve.bloom.internal.BitTable;
import org.bitsieve.bloom.internal.Shape;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.internal.Batch;
import org.bitsieve.store.Workspace;

/** Fills bit tables within tasks. */
final class Tables {
  private Tables() {}

  /** The tasks of an executor share its heap, so a table larger than a task's share is mapped. */
  static Workspace workspace() {
    Workspace all = Workspace.defaults();
    int cores =
        SparkEnv.get()
            .conf()
            .getInt("spark.executor.cores", Runtime.getRuntime().availableProcessors());
    return all.withMemory(all.memory() / cores);
  }

  /** {@code capacity} is the whole filter's, for the error. */
  static BitTable fill(Shape shape, Iterator<long[]> blocks, long capacity) {
    BitTable table = BitTable.empty(shape, workspace());
    Batch batch = new Batch(Batch.MAX_SIZE);
    while (blocks.hasNext()) {
      long[] hashes = blocks.next();
      for (int from = 0; batch.start(from, hashes.length); from += batch.count) {
        System.arraycopy(hashes, from, batch.hashes, 0, batch.count);
        if (table.add(batch) < batch.count) {
          throw new FilterFullException(capacity);
        }
      }
    }
    return table;
  }

  /** Runs a job, and throws a task's refusal as itself and not inside Spark's exception. */
  @SuppressWarnings("UnusedException") // The rest of the chain only says that a task failed.
  static <T> T run(Supplier<T> job) {
    try {
      return job.get();
    } catch (Exception e) {
      // Scala throws the checked SparkException without declaring it.
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof FilterFullException full) {
          throw full;
        }
      }
      throw e;
    }
  }
}
