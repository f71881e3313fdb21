package org.bitsieve.server.session;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.bitsieve.server.journal.Writer;

/**
 * The single adds that one pass of an event loop has read. While the disk syncs within a
 * millisecond, the loop writes them itself, as two hand-overs between threads cost more than that
 * saves. Otherwise they go to the writer's thread, and the loop goes on with lookups.
 */
public final class QuickWrites {
  private final Executor loop;
  private final Writer writer;
  private final List<Writer.Job> jobs = new ArrayList<>();

  public QuickWrites(Executor loop, Writer writer) {
    this.loop = loop;
    this.writer = writer;
  }

  /** A loop runs its tasks after all its reads, so the jobs of one pass share a sync. */
  void add(Writer.Job job) {
    if (jobs.isEmpty()) {
      loop.execute(this::flush);
    }
    jobs.add(job);
  }

  private void flush() {
    List<Writer.Job> group = List.copyOf(jobs);
    jobs.clear();
    if (!writer.runHere(group)) {
      group.forEach(writer::submit);
    }
  }
}
