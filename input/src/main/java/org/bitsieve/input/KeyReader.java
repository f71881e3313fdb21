package org.bitsieve.input;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Reads the keys in a list of sources, in chunks, on all cores.
 *
 * <p>Records from a slow pipe are handed over as they arrive. Memory is about a megabyte a core,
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

  private final List<Source> sources;
  private final InputFormat format;
  private final AtomicLong bytesRead = new AtomicLong();
  private @Nullable HeaderSink headerSink;

  /** Makes a reader of these sources, one after the other. Opens none of them. */
  public KeyReader(List<Source> sources, InputFormat format) {
    this.sources = List.copyOf(sources);
    this.format = format;
  }

  /**
   * Has the header row, if there is one, delivered once before the sink gets any chunk. With this
   * set, a source whose header differs from the first is refused.
   *
   * @return this reader
   */
  public KeyReader onHeader(HeaderSink headerSink) {
    this.headerSink = headerSink;
    return this;
  }

  /**
   * Reads every source to its end, having first checked that all the files exist.
   *
   * <p>The first failure in input order, whether of the input, the worker or the sink, ends the
   * read and is thrown as it is. The sink has by then had the records before a malformed one,
   * though workers may have seen later ones too. No worker or sink runs after this method has
   * ended.
   *
   * @throws InputException if a source is missing, damaged or not in the format
   */
  public <R extends @Nullable Object> void read(Worker<R> worker, Sink<R> sink) throws IOException {
    for (Source source : sources) {
      source.checkExists();
    }
    bytesRead.set(0);
    new Pipeline<>(new ChunkSupply(sources, format, bytesRead), worker, sink, headerSink).run();
  }

  /** Returns how many bytes this read has taken from the sources, as stored. Thread-safe. */
  public long bytesRead() {
    return bytesRead.get();
  }
}
