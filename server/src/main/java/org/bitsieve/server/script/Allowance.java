package org.bitsieve.server.script;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;

/** The time and the memory that a script may use. Those of one transaction share one. */
public final class Allowance {
  /** An Error, since a script's {@code pcall} and LuaJ itself catch every Exception. */
  static final class Exceeded extends Error {
    Exceeded(String limit) {
      super("ERR the script was stopped: " + limit, null, false, false);
    }
  }

  private static final int SECONDS = 5;
  private static final int MAX_STRING_BYTES = 16 << 20;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private final long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(SECONDS);
  private final long bytes;

  /** What the thread will have allocated, in all its life, when the allowance is used up. */
  private long lastByte;

  /** While no script runs: what is left. */
  private long left;

  Allowance(long bytes) {
    this.bytes = bytes;
    left = bytes;
  }

  /** Starts to count what this thread allocates. */
  void resume() {
    lastByte = THREADS.getCurrentThreadAllocatedBytes() + left;
  }

  /** Stops counting. Filters have a limit of their own. */
  void pause() {
    left = lastByte - THREADS.getCurrentThreadAllocatedBytes();
  }

  /** Stops the script if it is past a limit, or would be with a new string or list of this size. */
  void check(double newBytes) {
    if (System.nanoTime() - deadline > 0) {
      throw new Exceeded("it may run for at most " + SECONDS + " seconds");
    } else if (newBytes > MAX_STRING_BYTES) {
      throw new Exceeded("a string that it makes may have at most 16 MiB");
    } else if (newBytes > (double) (lastByte - THREADS.getCurrentThreadAllocatedBytes())) {
      throw new Exceeded("it may allocate at most " + (bytes >> 20) + " MiB");
    }
  }
}
