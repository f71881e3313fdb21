package org.bitsieve.input;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.StampedLock;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Format;
import org.bitsieve.input.batch.RowBatch;
import org.bitsieve.spi.Threads;
import org.jspecify.annotations.Nullable;

/** One run of a {@link KeyReader}. */
final class Pipeline<R extends @Nullable Object> {
  /*
   * Each thread reads a batch (one thread at a time), and then parses it and works on it while it is
   * in that core's cache. Batches go to the sink in a chain of futures, so the thread that finishes
   * the oldest delivers it, and none waits for another. The calling thread only awaits the end, and
   * can thus leave a thread that is blocked on an idle pipe.
   */
  private final int maxThreads = Threads.cores();
  private final int maxBatches = 2 * maxThreads - 1;
  private final KeyReader owner;
  private final KeyReader.Worker<R> worker;
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private final KeyReader.Sink<R> sink;
  private final CompletableFuture<@Nullable Throwable> outcome = new CompletableFuture<>();
  private final Queue<RowBatch> spares = new ConcurrentLinkedQueue<>();
  private final Semaphore free = new Semaphore(maxBatches);

  /** Shared while the caller's code runs, and taken for good when the read ends. */
  private final StampedLock running = new StampedLock();

  // Guarded by sources.
  private final SourceQueue sources;
  private Format.@Nullable Reader reader;
  private CompletableFuture<Long> lines = new CompletableFuture<>();
  private CompletableFuture<Void> delivered = CompletableFuture.completedFuture(null);
  private boolean ended;

  Pipeline(KeyReader owner, KeyReader.Worker<R> worker, KeyReader.Sink<R> sink) {
    this.sink = sink;
    this.owner = owner;
    this.worker = worker;
    sources = new SourceQueue(owner, this::awaitEarlierBatches);
  }

  /** A batch, or the end of the input; and then perhaps a failure. */
  private final class Step {
    final CompletableFuture<Step> done = new CompletableFuture<>();
    final CompletableFuture<Long> lineCount = new CompletableFuture<>();
    @Nullable Chunk chunk;
    @Nullable Done<R> result;
    @Nullable Throwable failure;
  }

  private interface Callback {
    void run() throws IOException;
  }

  /** A worker's result, which may itself be null. */
  private record Done<R extends @Nullable Object>(R value) {}

  void run() throws IOException {
    startThread();
    try {
      Throwable failure = outcome.get();
      if (failure instanceof RuntimeException e) {
        throw e;
      } else if (failure instanceof Error e) {
        throw e;
      } else if (failure instanceof IOException e) {
        throw e;
      }
    } catch (InterruptedException | ExecutionException e) {
      outcome.complete(e);
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while reading keys");
    } finally {
      running.asWriteLock().lock();
      threads.forEach(Thread::interrupt);
    }
  }

  /** Runs the caller's code unless the read has ended, and makes its failure the step's. */
  private void call(Step step, Callback code) {
    long stamp = outcome.isDone() ? 0 : running.tryReadLock();
    if (stamp != 0) {
      try {
        code.run();
      } catch (IOException | RuntimeException | Error e) {
        step.failure = e;
      } finally {
        running.unlockRead(stamp);
      }
    }
  }

  private void deliver(Step step) {
    Chunk chunk = step.chunk;
    if (chunk != null) {
      call(
          step,
          () -> {
            owner.take(chunk.batch);
            if (step.result != null) {
              sink.accept(chunk, step.result.value());
            }
          });
      chunk.batch.clear();
      spares.add(chunk.batch);
    }
    if (chunk == null || step.failure != null) {
      outcome.complete(step.failure);
    }
    free.release();
  }

  private void startThread() {
    Thread thread = new Thread(this::work, "bitsieve-input");
    thread.setDaemon(true);
    threads.add(thread);
    thread.start();
  }

  private void work() {
    try {
      for (Step step = read(); step != null; step = read()) {
        if (step.chunk != null) {
          process(step, step.chunk);
        }
        step.done.complete(step);
      }
    } catch (InterruptedException e) {
      // The read has ended.
    }
    synchronized (sources) {
      try {
        sources.close();
      } catch (IOException e) {
        // All of it was read, or else there is a failure to report.
      }
    }
  }

  private @Nullable Step read() throws InterruptedException {
    synchronized (sources) {
      if (ended || outcome.isDone()) {
        return null;
      }
      free.acquire();
      Step step = new Step();
      delivered = delivered.runAfterBoth(step.done, () -> deliver(step));
      try {
        RowBatch batch = next();
        if (batch != null) {
          if (batch.layout != null) {
            batch.layout.source = sources.name();
          }
          step.chunk = new Chunk(batch, sources.name(), lines);
          lines = lines.thenCombine(step.lineCount, Long::sum);
          if (threads.size() < maxThreads) {
            startThread();
          }
        }
      } catch (IOException | RuntimeException | Error e) {
        step.failure =
            e instanceof BadInput bad
                ? InputException.of(sources.withHint(bad), sources.name(), lines)
                : e;
      }
      ended = step.chunk == null;
      return step;
    }
  }

  private @Nullable RowBatch next() throws IOException {
    // A reader at its end leaves the spare empty, so an archive's files do not each cost a new one.
    RowBatch spare = spares.poll();
    while (true) {
      RowBatch batch = reader == null ? null : reader.next(spare);
      if (batch != null) {
        return owner.format.checks.areNeeded()
            ? new CheckedBatch(batch, owner.format.checks)
            : batch;
      }
      lines = CompletableFuture.completedFuture(0L);
      reader = sources.next();
      if (reader == null) {
        return null;
      }
    }
  }

  private void awaitEarlierBatches() {
    try {
      free.acquire(maxBatches - 1);
      free.release(maxBatches - 1);
    } catch (InterruptedException e) {
      throw new IllegalStateException("the read has ended", e);
    }
  }

  private void process(Step step, Chunk chunk) {
    try {
      chunk.batch.parse();
    } catch (IOException | RuntimeException | Error e) {
      step.failure =
          e instanceof BadInput bad ? InputException.of(bad, chunk.source, chunk.linesBefore) : e;
    }
    step.lineCount.complete(chunk.batch.lineCount());
    if (chunk.keys().size() > 0) {
      call(step, () -> step.result = new Done<>(worker.work(chunk)));
    }
  }
}
