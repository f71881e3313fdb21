package org.bitsieve.input;

import org.jspecify.annotations.Nullable;

/** Orders the threads of one read, and holds its outcome. Chunks are numbered from 0. */
final class Turns {
  private long turn;
  private int callbacks;
  private boolean over;
  private int waiting;
  private @Nullable Throwable failure;

  /** Waits until all chunks before this one are done, or the read is over. */
  synchronized void await(long chunk) {
    while (turn < chunk && !over) {
      waiting++;
      try {
        wait();
      } catch (InterruptedException e) {
        end(e);
      } finally {
        waiting--;
      }
    }
  }

  synchronized void pass() {
    turn++;
    // The thread that awaits the end would be woken too, and take a core from a lane.
    if (waiting > 0) {
      notifyAll();
    }
  }

  /** Asks to run the caller's code, which is refused once the read is over. */
  synchronized boolean enterCallback() {
    if (!over) {
      callbacks++;
    }
    return !over;
  }

  synchronized void leaveCallback() {
    callbacks--;
    if (over) {
      notifyAll();
    }
  }

  synchronized boolean isOver() {
    return over;
  }

  /** Ends the read, with a failure or with null. Only the first call counts. */
  synchronized void end(@Nullable Throwable cause) {
    if (!over) {
      over = true;
      failure = cause;
      notifyAll();
    }
  }

  /** Waits until the read is over and none of the caller's code runs; returns the failure. */
  synchronized @Nullable Throwable awaitEnd() {
    boolean interrupted = false;
    while (!over || callbacks > 0) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true;
        end(e);
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return failure;
  }
}
