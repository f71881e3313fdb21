package org.bitsieve.internal.base;

/** Refuses work after a job has ended: keys given to it then would be lost without a word. */
public final class OneUse {
  private volatile boolean ended;

  public void check() {
    if (ended) {
      throw new IllegalStateException("this job has already been finished or closed");
    }
  }

  public void finish() {
    check();
    close();
  }

  public void close() {
    ended = true;
  }
}
