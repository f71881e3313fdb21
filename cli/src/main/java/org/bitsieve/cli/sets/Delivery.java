package org.bitsieve.cli.sets;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Destination;
import org.bitsieve.cli.rows.RowOutput;
import org.bitsieve.input.InputException;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.spi.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * Prints rows, and saves their keys in a state only once they have been delivered. So a failure can
 * repeat rows in the next run, but never lose them.
 *
 * <p>A {@linkplain Destination#isDirect direct} destination has each row once it is written, so the
 * state is also saved after bad input or a signal. Any other has all the rows at the end, or none.
 */
final class Delivery {
  /** Less than the writer's buffer, so that only {@link #deliver} writes short rows. */
  private static final int PIECE_BYTES = 32 << 10;

  private static final String NOT_SAVED =
      ", so --state was not saved; the next run prints these lines again";

  /** What is carried from run to run. */
  interface State {
    void add(ByteSlices keys) throws IOException;

    /** Writes the file, or appends any change to it, and does not commit it. */
    void write(OutputFile file) throws IOException;
  }

  /** Prints the rows, and returns their number. */
  interface Run {
    long run() throws IOException;
  }

  private final State state;
  private final DedupeJob job;
  private final RowOutput to;
  private final boolean isDirect;
  private final @Nullable OutputFile file;
  private final ByteSlices piece = new ByteSlices();

  /** Held while a piece is being delivered and added. */
  private final ReentrantLock delivering = new ReentrantLock(true);

  private int pieceBytes;
  private boolean saved;

  /** With no file, it saves nothing. */
  Delivery(State state, DedupeJob job, @Nullable OutputFile file) {
    this.state = state;
    this.job = job;
    to = job.to();
    isDirect = job.isDirect();
    this.file = file;
  }

  /** Runs what prints the rows, saves the state, and returns how many rows there were. */
  long run(Run rows) throws IOException {
    return file == null ? printAll(rows) : printAndSave(rows, file);
  }

  private long printAll(Run rows) throws IOException {
    long printed = rows.run();
    deliver();
    job.commit();
    return printed;
  }

  private long printAndSave(Run rows, OutputFile file) throws IOException {
    Console console = job.console();
    console.onStop(isDirect ? () -> save(file) : () -> refuseToSave(file));
    try {
      long printed = printAll(rows);
      save(file);
      return printed;
    } catch (Console.ClosedPipeException e) {
      throw new IOException("the output was closed before its end" + NOT_SAVED, e);
    } catch (InputException e) {
      if (isDirect) {
        save(file);
      }
      throw e;
    } finally {
      if (!isDirect) {
        console.onStop(() -> {});
      }
    }
  }

  private static void refuseToSave(OutputFile file) throws IOException {
    file.close();
    throw new IOException("stopped before the output was complete" + NOT_SAVED);
  }

  /** Prints a row. Its key follows. */
  void print(byte[] row, int offset, int length) throws IOException {
    if (pieceBytes + length >= PIECE_BYTES) {
      deliver();
    }
    pieceBytes += length + 1;
    to.print("", row, offset, length);
  }

  void remember(byte[] key, int offset, int length) {
    piece.append(key, offset, length);
  }

  void deliver() throws IOException {
    delivering.lock();
    try {
      to.flush();
      if (file != null) {
        state.add(piece);
      }
    } finally {
      delivering.unlock();
    }
    piece.clear();
    pieceBytes = 0;
  }

  /** Saves at most once, and keeps the lock so that no further row is delivered. */
  @SuppressWarnings("LockNotBeforeTry")
  private synchronized void save(OutputFile file) throws IOException {
    try {
      if (!saved && file.isOpen()) {
        saved = true;
        // A terminal that has stalled must not keep a signal from working.
        boolean unused = delivering.tryLock(1, TimeUnit.SECONDS);
        state.write(file);
        Destination text = to.text();
        if (text != null) {
          text.awaitReader();
        }
        file.commit();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted before the state was saved", e);
    }
  }
}
