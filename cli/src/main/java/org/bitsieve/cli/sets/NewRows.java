package org.bitsieve.cli.sets;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Destination;
import org.bitsieve.cli.keys.Inputs;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.input.Chunk;
import org.bitsieve.input.InputException;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.spi.OutputFile;

/** Prints the rows whose keys a filter lacks, and adds those keys to it. */
final class NewRows {
  /** A pipe takes this much whole or not at all, so a blocked write has delivered none of it. */
  private static final int PIECE_BYTES = 4096;

  private final MutableFilter seen;
  private final boolean emptyKeyIsNull;
  private final Destination to;

  /** Held while a piece is being delivered and added. */
  private final ReentrantLock delivering = new ReentrantLock(true);

  private long printed;

  NewRows(MutableFilter seen, boolean emptyKeyIsNull, Destination to) {
    this.seen = seen;
    this.emptyKeyIsNull = emptyKeyIsNull;
    this.to = to;
  }

  long printed() {
    return printed;
  }

  void print(Inputs source) throws IOException {
    source.read(
        chunk -> new boolean[chunk.keys().size()],
        (chunk, isNew) -> {
          seen.add(chunk.keys(), isNew);
          for (int i = 0; i < isNew.length; i++) {
            if (isNew[i] || hasNoKey(chunk, i)) {
              printRow(chunk, i);
            }
          }
        });
    to.commit();
  }

  private boolean hasNoKey(Chunk chunk, int row) {
    return emptyKeyIsNull && chunk.keys().length(row) == 0;
  }

  private void printRow(Chunk chunk, int row) throws IOException {
    ByteSlices rows = chunk.rows();
    to.out().line(rows.data(), rows.offset(row), rows.length(row));
    printed++;
  }

  /**
   * Prints to stdout, and saves the filter however the run ends. A key is added only once its row
   * has been delivered, so a failure can repeat rows in the next run but never lose them.
   */
  void printAndSave(Console console, Inputs source, OutputFile file) throws IOException {
    // An endless pipe ends by a signal.
    console.onStop(() -> save(file));
    try {
      source.read(chunk -> chunk, (chunk, same) -> deliverThenAdd(chunk));
      to.commit();
    } catch (Console.ClosedPipeException e) {
      throw new IOException(
          "the output was closed before all of it was read, so --state was not saved; the next run prints these lines again",
          e);
    } catch (InputException e) {
      save(file);
      throw e;
    }
    save(file);
  }

  private void deliverThenAdd(Chunk chunk) throws IOException {
    ByteSlices keys = chunk.keys();
    boolean[] present = new boolean[keys.size()];
    seen.mightContain(keys, present);
    KeyHasher hasher = seen.hasher();
    Set<Long> inChunk = new HashSet<>();
    ByteSlices piece = new ByteSlices(keys.data());
    for (int i = 0, bytes = 0; i < present.length; i++) {
      if (hasNoKey(chunk, i)
          || (!present[i]
              && inChunk.add(hasher.hash(keys.data(), keys.offset(i), keys.length(i))))) {
        bytes += chunk.rows().length(i) + 1;
        if (bytes > PIECE_BYTES) {
          deliver(piece);
          bytes = chunk.rows().length(i) + 1;
        }
        printRow(chunk, i);
      }
      // Known keys are added too, which renews them in a filter that expires.
      piece.add(keys.offset(i), keys.length(i));
    }
    deliver(piece);
  }

  private void deliver(ByteSlices piece) throws IOException {
    delivering.lock();
    try {
      to.deliver();
      seen.add(piece, new boolean[piece.size()]);
    } finally {
      delivering.unlock();
    }
    piece.reset(piece.data());
  }

  /** Saves at most once, and keeps the lock so that no further row is delivered. */
  @SuppressWarnings("LockNotBeforeTry")
  private synchronized void save(OutputFile file) throws IOException {
    try {
      if (file.isOpen()) {
        // A reader that has stalled must not keep Ctrl-C from working; the filter is right anyway.
        boolean unused = delivering.tryLock(1, TimeUnit.SECONDS);
        seen.writeTo(file.output());
        file.commit();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted before the state was saved", e);
    }
  }
}
