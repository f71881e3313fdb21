package org.bitsieve.input;

import org.jspecify.annotations.Nullable;

/**
 * The line numbers of one block. Blocks count their own lines, in parallel, so a block's first
 * number is known once those before it have counted; no caller's code runs before a count.
 */
final class LineSpan {
  private @Nullable LineSpan previous;
  private long first = 1;
  private int count = -1;

  /** Starts the span that follows {@code previous}, or the first of a source. */
  LineSpan(@Nullable LineSpan previous) {
    this.previous = previous;
  }

  synchronized void counted(int lines) {
    count = lines;
    notifyAll();
  }

  synchronized boolean isCounted() {
    return count >= 0;
  }

  /** Returns the number of the first line, and lets go of earlier spans. */
  synchronized long first() {
    if (previous != null) {
      first = previous.next();
      previous = null;
    }
    return first;
  }

  private synchronized long next() {
    boolean interrupted = false;
    while (count < 0) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return first() + count;
  }
}
