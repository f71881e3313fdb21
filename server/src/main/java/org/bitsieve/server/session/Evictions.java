package org.bitsieve.server.session;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;

/**
 * The connections that one event loop must drop. A loop reads from all its connections before it
 * runs a task, so a task alone would free their memory too late.
 */
public final class Evictions {
  private final Executor loop;
  private final Queue<Runnable> drops = new ConcurrentLinkedQueue<>();

  public Evictions(Executor loop) {
    this.loop = loop;
  }

  /** Any thread may call it. */
  void add(Runnable drop) {
    drops.add(drop);
    loop.execute(this::run);
  }

  /** For the loop alone. */
  void run() {
    for (Runnable drop; (drop = drops.poll()) != null; ) {
      drop.run();
    }
  }
}
