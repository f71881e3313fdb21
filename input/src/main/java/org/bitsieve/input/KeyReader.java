package org.bitsieve.input;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.bitsieve.input.batch.Layout;
import org.bitsieve.input.batch.RowBatch;
import org.bitsieve.input.batch.TableHeader;
import org.jspecify.annotations.Nullable;

/**
 * Reads the keys in a list of sources, in chunks, on all cores.
 *
 * <p>Records from a slow pipe are passed on as they arrive. Memory is about one megabyte per core,
 * plus the longest line.
 */
public final class KeyReader {
  /** Works on a chunk. Called from several threads at once, in no set order. */
  @FunctionalInterface
  public interface Worker<R extends @Nullable Object> {
    /** Returns what the sink is to get with this chunk, which may be null. */
    R work(Chunk chunk) throws IOException;
  }

  /** Takes the chunks one at a time, in input order, though not always on the same thread. */
  @FunctionalInterface
  public interface Sink<R extends @Nullable Object> {
    /** Takes a chunk, which is valid until this returns, and the worker's result for it. */
    void accept(Chunk chunk, R result) throws IOException;
  }

  /** Takes a table's header. */
  @FunctionalInterface
  public interface HeaderSink {
    /** Takes the header row as it was in the input, without its line end. */
    void accept(byte[] row) throws IOException;
  }

  /**
   * Takes what the command line must know besides the keys, just before the sink would.
   *
   * @hidden
   */
  @SuppressWarnings("exports")
  public interface Observer {
    default void begin(Layout file) throws IOException {}

    /** A file of an archive, or one of a workbook's sheets, is read; others may be left out. */
    default void part(String source, String name, boolean leavesOut) {}

    default void batch(RowBatch batch) throws IOException {}
  }

  /**
   * The counts of a read so far.
   *
   * @param rows the rows that were passed on
   * @param withoutKey the rows whose key is blank, whether or not they were passed on
   * @param bad the rows that were skipped as malformed
   */
  public record Counts(long rows, long withoutKey, long bad) {}

  final List<Source> sources;
  final InputFormat format;
  final AtomicLong bytesRead = new AtomicLong();
  Observer observer = new Observer() {};
  private @Nullable HeaderSink headerSink;
  private @Nullable Layout firstTable;
  private boolean hasBegun;
  private volatile Counts counts = new Counts(0, 0, 0);
  private volatile boolean byteOrderMark;

  /** Creates a reader of these sources, one after the other. Opens none of them. */
  public KeyReader(List<Source> sources, InputFormat format) {
    this.sources = List.copyOf(sources);
    this.format = format;
  }

  /**
   * Sets a consumer of the header row, which is called before the sink gets any chunk. With this
   * set, a source whose header differs from the first is refused.
   *
   * @return this reader
   */
  public KeyReader onHeader(HeaderSink headerSink) {
    this.headerSink = headerSink;
    return this;
  }

  /**
   * Sets its one observer.
   *
   * @hidden
   */
  public void observe(Observer observer) {
    this.observer = observer;
  }

  /**
   * Checks that all the files exist, and then reads every source to its end.
   *
   * <p>If the input, the worker or the sink fails, the read ends and throws the failure that comes
   * first in input order. By then the sink has had all records before a malformed one, and workers
   * may have seen later ones too. No worker or sink runs after this method ends.
   *
   * @throws InputException if a source is missing, damaged or not in the format
   */
  public <R extends @Nullable Object> void read(Worker<R> worker, Sink<R> sink) throws IOException {
    for (Source source : sources) {
      source.checkExists();
    }
    bytesRead.set(0);
    counts = new Counts(0, 0, 0);
    firstTable = null;
    hasBegun = false;
    new Pipeline<>(this, worker, sink).run();
  }

  /** Takes each batch just before the sink does. */
  void take(RowBatch batch) throws IOException {
    if (batch.layout != null) {
      begin(batch.layout);
    }
    observer.batch(batch);
    Counts old = counts;
    counts =
        new Counts(
            old.rows + batch.keys().size(),
            old.withoutKey + batch.rowsWithoutKey,
            old.bad + batch.badRows);
  }

  private void begin(Layout file) throws IOException {
    byteOrderMark = hasBegun ? byteOrderMark : file.hasByteOrderMark;
    hasBegun = true;
    observer.begin(file);
    TableHeader header = file.header;
    Layout first = firstTable;
    if (header == null) {
      return;
    } else if (first == null) {
      firstTable = file;
      if (headerSink != null) {
        headerSink.accept(header.row().clone());
      }
    } else if (headerSink != null && !header.hasSameColumns(Objects.requireNonNull(first.header))) {
      throw new InputException(
          file.source,
          String.format(
              "the header %s differs from %s in %s, so their rows cannot be mixed; run the command on each file",
              header, first.header, first.source));
    } else {
      String conflict =
          file.conflictWith(first, format.options.wholeRows(), format.options.optionNames());
      if (conflict != null) {
        throw new InputException(file.source, conflict);
      }
    }
  }

  /** Returns the counts so far. Thread-safe. */
  public Counts counts() {
    return counts;
  }

  /**
   * Tells whether the input began with a byte-order mark. It is known before any sink is called.
   */
  public boolean sawByteOrderMark() {
    return byteOrderMark;
  }

  /** Returns how many bytes this read has taken from the sources, as stored. Thread-safe. */
  public long bytesRead() {
    return bytesRead.get();
  }
}
