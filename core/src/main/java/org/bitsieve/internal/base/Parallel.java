package org.bitsieve.internal.base;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** Runs numbered tasks on several threads, starting them in order. */
public final class Parallel {
  /*
   * Unlike a parallel stream, this has stopped every task when it throws, and throws the original
   * exception: callers close the tasks' files next.
   */

  /** The system property that sets {@link #cores}. */
  public static final String THREADS = "bitsieve.threads";

  /** One task of the job. */
  public interface Task<E extends Exception> {
    void run(int index) throws E;
  }

  private Parallel() {}

  /** Returns how many threads a job may use. */
  public static int cores() {
    return Math.max(1, Integer.getInteger(THREADS, Runtime.getRuntime().availableProcessors()));
  }

  public static <E extends Exception> void forEach(int count, int threads, Task<E> task) throws E {
    AtomicInteger next = new AtomicInteger();
    AtomicReference<Throwable> failure = new AtomicReference<>();
    Runnable worker =
        () -> {
          try {
            for (int i; failure.get() == null && (i = next.getAndIncrement()) < count; ) {
              task.run(i);
            }
          } catch (Exception | Error e) {
            failure.compareAndSet(null, e);
          }
        };
    List<CompletableFuture<Void>> helpers = new ArrayList<>();
    for (int i = 1; i < Math.min(threads, count); i++) {
      helpers.add(CompletableFuture.runAsync(worker, job -> new Thread(job, "bitsieve").start()));
    }
    worker.run();
    helpers.forEach(CompletableFuture::join);
    Throwable thrown = failure.get();
    if (thrown != null) {
      throw Parallel.<E>rethrow(thrown);
    }
  }

  /** Throws what a task threw on another thread, as it is. It never returns. */
  @SuppressWarnings("unchecked") // The task throws no other checked exception.
  public static <E extends Exception> AssertionError rethrow(Throwable thrown) throws E {
    if (thrown instanceof Error e) {
      throw e;
    }
    throw (E) thrown;
  }
}
