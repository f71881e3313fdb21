package org.bitsieve.cli.sets;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Destination;
import org.bitsieve.input.InputException;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.spi.OutputFile;

/**
 * Prints rows, and lets a state remember their keys only once they have been delivered. So a
 * failure can repeat rows in the next run, but never lose them.
 */
final class Delivery {
  /** A pipe takes this much whole or not at all, so a blocked write has delivered none of it. */
  private static final int PIECE_BYTES = 4096;

  /** What is carried from run to run. */
  interface State {
    void add(ByteSlices keys) throws IOException;

    /** Writes the file and commits it, unless nothing has changed. */
    void save(OutputFile file) throws IOException;
  }

  interface Run {
    void run() throws IOException;
  }

  private final State state;
  private final Destination to;
  private final OutputFile file;
  private final ByteSlices piece = new ByteSlices();

  /** Held while a piece is being delivered and added. */
  private final ReentrantLock delivering = new ReentrantLock(true);

  private int pieceBytes;
  private boolean saved;

  Delivery(State state, Destination to, OutputFile file) {
    this.state = state;
    this.to = to;
    this.file = file;
  }

  /** Runs what prints the rows. If they go to stdout, the state is saved however that ends. */
  void run(Console console, Run rows) throws IOException {
    if (to.isStdout()) {
      // An endless pipe ends by a signal.
      console.onStop(this::save);
    }
    try {
      rows.run();
      deliver();
      to.commit();
    } catch (Console.ClosedPipeException e) {
      throw new IOException(
          "the output was closed before all of it was read, so --state was not saved; the next run prints these lines again",
          e);
    } catch (InputException e) {
      if (to.isStdout()) {
        save();
      }
      throw e;
    }
    save();
  }

  /** Prints a row. Its key follows. */
  void print(byte[] row, int offset, int length) throws IOException {
    if (pieceBytes + length >= PIECE_BYTES) {
      deliver();
    }
    pieceBytes += length + 1;
    to.out().line(row, offset, length);
  }

  void remember(byte[] key, int offset, int length) {
    piece.append(key, offset, length);
  }

  void deliver() throws IOException {
    delivering.lock();
    try {
      to.deliver();
      state.add(piece);
    } finally {
      delivering.unlock();
    }
    piece.clear();
    pieceBytes = 0;
  }

  /** Saves at most once, and keeps the lock so that no further row is delivered. */
  @SuppressWarnings("LockNotBeforeTry")
  private synchronized void save() throws IOException {
    try {
      if (!saved && file.isOpen()) {
        saved = true;
        // A reader that has stalled must not keep Ctrl-C from working; the state is right anyway.
        boolean unused = delivering.tryLock(1, TimeUnit.SECONDS);
        state.save(file);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted before the state was saved", e);
    }
  }
}
