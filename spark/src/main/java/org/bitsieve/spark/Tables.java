package org.bitsieve.spark;

import java.util.function.Supplier;
import org.apache.spark.SparkEnv;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.store.Workspace;

/** The memory of the tasks that fill bit tables, and their errors. */
final class Tables {
  private Tables() {}

  /** The tasks of an executor share its heap, so a table larger than a task's share is mapped. */
  static Workspace workspace() {
    Workspace all = Workspace.defaults();
    int cores =
        SparkEnv.get()
            .conf()
            .getInt("spark.executor.cores", Runtime.getRuntime().availableProcessors());
    return all.share(cores);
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
