package org.bitsieve.spi;

import java.util.concurrent.ScheduledExecutorService;
import org.bitsieve.internal.base.Daemon;
import org.bitsieve.internal.base.Parallel;

/** The threads of jobs and of upkeep. */
public final class Threads {
  private Threads() {}

  /** Returns how many threads a job may use. */
  public static int cores() {
    return Parallel.cores();
  }

  /** Sets {@link #cores} for the whole process. */
  public static void limit(int cores) {
    System.setProperty(Parallel.THREADS, Integer.toString(cores));
  }

  /** Returns an executor whose one thread does not keep the program from ending. */
  public static ScheduledExecutorService daemon(String name) {
    return Daemon.named(name);
  }
}
