package org.bitsieve.server.journal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.bitsieve.server.keyspace.Keyspace;

/** Decides when a snapshot replaces the log. For the writer alone, but for its figures. */
public final class Compaction {
  private static final long LOG_BYTES = 64 << 20;
  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(10);

  /**
   * A replay makes or merges about this many bytes of tables in the time it takes for one of log.
   */
  private static final int TABLE_BYTES_PER_LOG_BYTE = 4;

  private final Keyspace keys;
  private final Consumer<String> notes;
  private volatile boolean requested;
  private volatile boolean failed;
  private volatile Instant last = Instant.now();
  private long failedAt;
  private long failedBytes;

  Compaction(Keyspace keys, Consumer<String> notes) {
    this.keys = keys;
    this.notes = notes;
  }

  public boolean isRequested() {
    return requested;
  }

  public boolean hasFailed() {
    return failed;
  }

  /** Returns when the last snapshot was made, or else when the server started. */
  public Instant last() {
    return last;
  }

  void request() {
    requested = true;
  }

  void run(Journal journal) throws IOException {
    boolean done = false;
    try {
      journal.snapshot();
      last = Instant.now();
      done = true;
    } finally {
      failed = !done;
      failedAt = System.nanoTime();
      failedBytes = keys.storedBytes();
      requested = false;
    }
  }

  /**
   * Unless the disk is short, a snapshot waits until a replay would take half as long again as
   * reading the keys, so its cost is amortized.
   */
  void runIfDue(Journal journal, boolean diskIsShort) {
    long stored = keys.storedBytes();
    long replayed = journal.bytes() + keys.logWork / TABLE_BYTES_PER_LOG_BYTE;
    boolean due =
        journal.hasFailed()
            || (diskIsShort && journal.hasLog())
            || replayed > stored + stored / 2 + LOG_BYTES;
    boolean worthTrying =
        !failed || stored < failedBytes || System.nanoTime() - failedAt > RETRY_NANOS;
    if (requested || (due && worthTrying)) {
      boolean failedBefore = failed;
      try {
        run(journal);
      } catch (IOException | UncheckedIOException | OutOfMemoryError e) {
        if (!failedBefore) {
          notes.accept("a snapshot failed, and will be tried again: " + e.getMessage());
        }
      }
    }
  }
}
