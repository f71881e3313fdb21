package org.bitsieve.input;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of a {@link KeyReader}. */
final class Pipeline<R extends @Nullable Object> {
  /*
   * Each lane is a thread with one chunk, which it reads (one lane at a time), parses, works on and
   * then, in its turn, gives to the sink. So a chunk stays in one core's cache, and there is no
   * queue. The calling thread only waits, and can thus leave a lane that is blocked on an idle pipe.
   */

  private final ChunkSupply supply;
  private final KeyReader.Worker<R> worker;
  private final KeyReader.Sink<R> sink;
  private final KeyReader.@Nullable HeaderSink headerSink;
  private final Turns turns = new Turns();

  /** A spare lane would be put off its core while others wait for its turn to end. */
  private final int maxLanes = Math.max(2, Runtime.getRuntime().availableProcessors());

  private final List<Thread> lanes = Collections.synchronizedList(new ArrayList<>());

  // Guarded by supply.
  private long chunksTaken;
  private boolean supplyEnded;

  // Used only by the lane whose turn it is.
  private @Nullable Header firstHeader;

  Pipeline(
      ChunkSupply supply,
      KeyReader.Worker<R> worker,
      KeyReader.Sink<R> sink,
      KeyReader.@Nullable HeaderSink headerSink) {
    this.supply = supply;
    this.worker = worker;
    this.sink = sink;
    this.headerSink = headerSink;
  }

  void run() throws IOException {
    startLane();
    Throwable failure = turns.awaitEnd();
    if (failure == null) {
      return;
    }
    // Frees a lane that is blocked on a named pipe. No lane can enter the caller's code any more.
    for (Thread lane : List.copyOf(lanes)) {
      lane.interrupt();
    }
    if (failure instanceof IOException e) {
      throw e;
    } else if (failure instanceof RuntimeException e) {
      throw e;
    } else if (failure instanceof Error e) {
      throw e;
    } else if (failure instanceof InterruptedException) {
      throw new InterruptedIOException("interrupted while reading keys");
    }
    throw new IOException(failure);
  }

  private void startLane() {
    Thread thread = new Thread(new Lane(), "bitsieve-input");
    thread.setDaemon(true);
    lanes.add(thread);
    thread.start();
  }

  private void deliver(Header header) throws IOException {
    if (headerSink == null) {
      return;
    }
    if (firstHeader == null) {
      firstHeader = header;
      headerSink.accept(header.row().clone());
    } else {
      header.requireSameAs(firstHeader);
    }
  }

  private final class Lane implements Runnable {
    private boolean last;
    private @Nullable RecordParser parser;

    /** What went wrong just after the chunk's records; it counts only when their turn has come. */
    private @Nullable Throwable failure;

    @Override
    public void run() {
      try {
        Chunk chunk = new Chunk(new Block(turns));
        while (take(chunk)) {
          parse(chunk);
          process(chunk);
          if (last || failure != null || turns.isOver()) {
            turns.end(failure);
            break;
          }
          // Unlinks the spans before this one, which would otherwise pile up.
          chunk.block.span().first();
          chunk.clear();
          turns.pass();
        }
      } catch (Throwable e) {
        turns.end(e);
      } finally {
        closeSupply();
      }
    }

    private boolean take(Chunk chunk) {
      synchronized (supply) {
        if (supplyEnded || turns.isOver()) {
          return false;
        }
        chunk.block.number = chunksTaken++;
        parser = null;
        try {
          last = !supply.next(chunk);
          if (!last) {
            parser = supply.pendingParser();
            if (lanes.size() < maxLanes) {
              startLane();
            }
          }
        } catch (Throwable e) {
          failure = e;
          last = true;
        }
        supplyEnded = last;
        return true;
      }
    }

    private void parse(Chunk chunk) {
      try {
        if (parser != null) {
          parser.parse(chunk);
        }
      } catch (Throwable e) {
        failure = e;
      } finally {
        chunk.block.countLines();
      }
    }

    private void process(Chunk chunk) throws IOException {
      Done<R> done = null;
      if (chunk.rows().size() > 0 && turns.enterCallback()) {
        try {
          done = new Done<>(worker.work(chunk));
        } catch (Throwable e) {
          failure = e;
        } finally {
          turns.leaveCallback();
        }
      }
      turns.await(chunk.block.number);
      if (turns.enterCallback()) {
        try {
          if (chunk.header != null) {
            deliver(chunk.header);
          }
          if (done != null) {
            sink.accept(chunk, done.result());
          }
        } finally {
          turns.leaveCallback();
        }
      }
    }

    private void closeSupply() {
      synchronized (supply) {
        try {
          supply.close();
        } catch (IOException e) {
          // A source is still open only after a failure, and that is the one to report.
        }
      }
    }
  }

  /** A worker's result, which may itself be null. */
  private record Done<R extends @Nullable Object>(R result) {}
}
