package org.bitsieve.input;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The part of reading that goes in input order: source by source, block by block. Not thread-safe.
 */
final class ChunkSupply implements Closeable {
  private final Iterator<Source> sources;
  private final InputFormat format;
  private final AtomicLong bytesRead;
  private @Nullable Closeable open;
  private @Nullable BlockReader reader;
  private RecordParser parser;
  private boolean unparsed;
  private boolean atStart;

  ChunkSupply(List<Source> sources, InputFormat format, AtomicLong bytesRead) {
    this.sources = sources.iterator();
    this.format = format;
    this.bytesRead = bytesRead;
    this.parser = new LineParser(format);
  }

  /** Puts the next block into the chunk; returns false when all sources have ended. */
  boolean next(Chunk chunk) throws IOException {
    while (reader == null || !reader.fill(chunk.block)) {
      close();
      if (!sources.hasNext()) {
        return false;
      }
      begin(sources.next());
    }
    if (atStart && format.orList && PlainListCheck.isList(chunk.block, reader, format)) {
      parser = new LineParser(format);
    }
    atStart = false;
    unparsed = parser.frame(chunk, reader);
    reader.carryOver(chunk.block);
    return true;
  }

  /** Returns the parser that has yet to run on the last chunk, if any. */
  @Nullable RecordParser pendingParser() {
    return unparsed ? parser : null;
  }

  private void begin(Source source) throws IOException {
    InputStream stored = source.open(bytesRead);
    open = stored;
    InputStream text = TextStream.open(stored, source.name(), format.encoding);
    open = text;
    atStart = true;
    reader = new BlockReader(source.name(), text, format);
    if (format.jsonField != null) {
      parser = new JsonLinesParser(format);
    } else if (!format.columns.isEmpty()) {
      parser = new TableParser(format);
    }
  }

  /** Closes the source that is being read. */
  @Override
  public void close() throws IOException {
    Closeable closing = open;
    open = null;
    reader = null;
    if (closing != null) {
      closing.close();
    }
  }
}
