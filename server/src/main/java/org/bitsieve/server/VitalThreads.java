package org.bitsieve.server;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** Makes the threads without which the server would hang, and tells when the first has ended. */
final class VitalThreads {
  private final Semaphore ended = new Semaphore(0);
  private volatile @Nullable Throwable failure;

  ThreadFactory named(String name) {
    ThreadFactory threads = new DefaultThreadFactory(name);
    return task ->
        threads.newThread(
            () -> {
              guarded(task).run();
              ended.release();
            });
  }

  /** For a task whose executor would hide its failure. Nothing is allocated once it has failed. */
  Runnable guarded(Runnable task) {
    return () -> {
      try {
        task.run();
      } catch (RuntimeException | Error e) {
        failure = e;
        ended.release();
      }
    };
  }

  /** Waits for a thread to end, and returns what it threw. */
  @Nullable Throwable await() {
    ended.acquireUninterruptibly();
    ended.release();
    return failure;
  }
}
