package org.bitsieve.cli.console;

import java.time.Duration;
import java.util.List;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.LongSupplier;
import org.bitsieve.input.Source;

/** Shows how much of the input has been read, once a job has run for half a second. */
public final class Progress extends TimerTask implements AutoCloseable {
  private final Console console;
  private final LongSupplier bytesRead;
  private final long total;
  private final Timer timer = new Timer("progress", true);
  private final long start = System.nanoTime();
  private boolean closed;

  public Progress(Console console, List<Source> sources, LongSupplier bytesRead) {
    this.console = console;
    this.bytesRead = bytesRead;
    boolean known = sources.stream().allMatch(source -> source.size().isPresent());
    total = known ? sources.stream().mapToLong(source -> source.size().orElse(0)).sum() : 0;
    timer.schedule(this, 500, 200);
  }

  @Override
  public synchronized void run() {
    long read = bytesRead.getAsLong();
    // Keys being typed at the terminal must not be overwritten.
    if (!closed && read > 1 << 16) {
      String bar = total > 0 ? Text.bar((double) read / total) + "  " : "";
      console.status(
          bar + Text.bytes(read) + " read" + timeLeft(read, total, System.nanoTime() - start));
    }
  }

  /** Assumes that the rest is read at the speed so far. */
  public static String timeLeft(long read, long total, long nanos) {
    double seconds = Math.ceil(nanos / 1e9 * (total - read) / read);
    return total > read ? ", " + Text.time(Duration.ofSeconds((long) seconds)) + " left" : "";
  }

  @Override
  public synchronized void close() {
    closed = true;
    timer.cancel();
    console.status("");
  }
}
