package org.bitsieve.server.session;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import org.bitsieve.server.journal.Writer;

/** The work that one event loop collects from its connections in a pass. */
public final class LoopTasks {
  private final Executor loop;
  private final Writer writer;
  private final List<Writer.Job> jobs = new ArrayList<>();
  private final Queue<Runnable> drops = new ConcurrentLinkedQueue<>();

  public LoopTasks(Executor loop, Writer writer) {
    this.loop = loop;
    this.writer = writer;
  }

  /** A loop runs its tasks after all its reads, so the jobs of one pass share a sync. */
  void addWrite(Writer.Job job) {
    if (jobs.isEmpty()) {
      loop.execute(this::runWrites);
    }
    jobs.add(job);
  }

  /**
   * On a disk that syncs within a millisecond, the loop writes single adds itself, which is quicker
   * than two hand-overs between threads. On a slower one, the writer's thread does.
   */
  private void runWrites() {
    List<Writer.Job> group = List.copyOf(jobs);
    jobs.clear();
    if (!writer.runHere(group)) {
      group.forEach(writer::submit);
    }
  }

  /** Queues the closing of a connection. Any thread may call it. */
  void addDrop(Runnable drop) {
    drops.add(drop);
    loop.execute(this::runDrops);
  }

  /** For the loop alone. It calls this between reads, as a task would free the memory too late. */
  void runDrops() {
    for (Runnable drop; (drop = drops.poll()) != null; ) {
      drop.run();
    }
  }
}
