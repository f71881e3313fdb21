package org.bitsieve.server.journal;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.bitsieve.server.keyspace.Budget;
import org.bitsieve.server.keyspace.Dumps;
import org.bitsieve.server.keyspace.Keyspace;
import org.bitsieve.server.resp.Name;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.spi.Disk;
import org.jspecify.annotations.Nullable;

/**
 * Makes every change, one thread at a time. It runs all the jobs that are waiting, syncs the
 * journal once for them, and only then lets them reply.
 */
public final class Writer implements Closeable {
  /** One client's requests that are ready to run. */
  public interface Job {
    /** Returns the bytes of the replies that now wait for the sync. */
    int write(Lane here);

    /** Called after the sync. If that failed, the changes may or may not be durable. */
    void written(@Nullable IOException failure);
  }

  private static final long CHORE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
  private static final long QUICK_SYNC_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
  private static final int GROUP_BYTES = 4 << 20;
  private static final int SWEPT_AT_ONCE = 10_000;

  public final Dumps dumps;
  public final Compaction compaction;
  public final LongAdder swept = new LongAdder();
  private final Keyspace keys;
  private final @Nullable Journal journal;
  private final Consumer<String> notes;
  private final BlockingQueue<Job> queue = new LinkedBlockingQueue<>();
  private final Thread thread;
  private final Lock lock = new ReentrantLock();

  /** The time of the slowest recent sync. */
  private volatile long syncNanos;

  private volatile boolean stopping;
  private volatile boolean refusing;
  private long changes;

  /** With no journal, it refuses every change. */
  public Writer(
      Keyspace keys, @Nullable Journal journal, Consumer<String> notes, ThreadFactory threads) {
    this.keys = keys;
    this.journal = journal;
    this.notes = notes;
    compaction = new Compaction(keys, notes);
    thread = threads.newThread(this::run);
    dumps = new Dumps(keys.workspace().tempDir());
  }

  public void start() {
    thread.start();
  }

  public void submit(Job job) {
    queue.add(job);
  }

  public boolean isRefusing() {
    return refusing;
  }

  /**
   * Refuses, with nothing changed, unless the journal has space for these bytes.
   *
   * @param midway whether a transaction or a script has made some of its changes, which a snapshot
   *     must not hold without the others
   */
  public void reserve(long bytes, Priority priority, Lane here, boolean midway) {
    Journal log = journal();
    try {
      try {
        log.reserve(bytes, priority);
      } catch (IOException full) {
        if (here == Lane.ADDER) {
          throw new Budget.TooSlow();
        } else if (midway) {
          throw full;
        }
        compaction.runIfDue(log, /* diskIsShort= */ true);
        log.reserve(bytes, priority);
      }
      if (refusing && priority == Priority.ORDINARY) {
        refusing = false;
        notes.accept("the journal takes writes again");
      }
    } catch (IOException e) {
      throw new RespException("MISCONF " + refuse(e));
    }
  }

  /** Returns how many changes have been made. */
  public long changes() {
    return changes;
  }

  private String refuse(IOException e) {
    String message = "writes are refused, as the journal cannot be written: " + Disk.reason(e);
    if (!refusing) {
      refusing = true;
      notes.accept(message);
    }
    return message;
  }

  /** Makes a change for which space was reserved. */
  public void make(Change change) {
    change.apply(keys);
    record(change);
  }

  /** Records a change that the caller has made. */
  public void record(Change change) {
    journal().record(change);
    changes++;
  }

  public void snapshot() throws IOException {
    compaction.run(journal());
  }

  /** Asks for a snapshot within a moment. */
  public void requestSnapshot() {
    journal();
    compaction.request();
  }

  private Journal journal() {
    if (journal == null) {
      throw new RespException("READONLY this server is read-only");
    }
    return journal;
  }

  /** Runs jobs on the caller's thread, unless the writer is busy or the disk has been slow. */
  public boolean runHere(List<Job> jobs) {
    if (syncNanos > QUICK_SYNC_NANOS || !queue.isEmpty() || !lock.tryLock()) {
      return false;
    }
    try {
      jobs.forEach(job -> job.write(Lane.ADDER));
      finish(jobs);
    } catch (RuntimeException | Error e) {
      // As if it had happened on the writer's own thread, whose end stops the server.
      stopping = true;
      throw e;
    } finally {
      lock.unlock();
    }
    return true;
  }

  private void run() {
    List<Job> jobs = new ArrayList<>();
    for (long nextChores = System.nanoTime(); !stopping || !queue.isEmpty(); jobs.clear()) {
      Job first = await();
      lock.lock();
      try {
        long replies = 0;
        for (Job job = first; job != null; job = isGroupFull(replies) ? null : queue.poll()) {
          replies += job.write(Lane.WRITER);
          jobs.add(job);
        }
        finish(jobs);
        if (System.nanoTime() - nextChores >= 0) {
          doChores();
          nextChores = System.nanoTime() + CHORE_NANOS;
        }
      } finally {
        lock.unlock();
      }
    }
  }

  private void finish(List<Job> jobs) {
    long start = System.nanoTime();
    IOException failure = commit();
    if (!jobs.isEmpty()) {
      syncNanos = Math.max(System.nanoTime() - start, syncNanos * 7 / 8);
    }
    jobs.forEach(job -> job.written(failure));
  }

  private @Nullable Job await() {
    try {
      return queue.poll(CHORE_NANOS, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      // The flag is left clear, as it would close the journal's channel.
      return null;
    }
  }

  private boolean isGroupFull(long replyBytes) {
    return replyBytes + (journal == null ? 0 : journal.pendingBytes()) >= GROUP_BYTES;
  }

  private @Nullable IOException commit() {
    try {
      if (journal != null) {
        journal.commit();
      }
      return null;
    } catch (IOException e) {
      refuse(e);
      return e;
    }
  }

  private void doChores() {
    try {
      dumps.dropIdle();
      if (journal != null) {
        compaction.runIfDue(journal, refusing);
        sweep(journal);
        journal.settle();
      }
    } catch (IOException e) {
      refuse(e);
    } catch (RuntimeException | OutOfMemoryError e) {
      notes.accept("unexpected failure: " + e);
    }
  }

  private void sweep(Journal log) throws IOException {
    try {
      for (Name name : keys.expired().limit(SWEPT_AT_ONCE).toList()) {
        log.reserve(Keyspace.DELETION_BYTES + (long) name.bytes().length, Priority.DELETION);
        make(Change.delete(name));
        swept.increment();
      }
    } finally {
      log.commit();
    }
  }

  /** Finishes the jobs that were submitted. */
  @Override
  public void close() throws IOException {
    stopping = true;
    try (journal;
        dumps) {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while stopping the server");
    }
  }
}
