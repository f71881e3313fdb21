package org.bitsieve.internal.container;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.bitsieve.internal.container.Chunks.CHUNK_BYTES;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * Reads a saved container without mapping it, so that none of it counts as the process's memory.
 * Each chunk is verified when it is first read. The JDK closes the file once this is garbage.
 * Thread-safe, but an interrupt during a read closes the file for all.
 */
final class ChunkReader {
  /** A small read that takes longer did not come from the system's cache. */
  private static final long CACHED_NANOS = 30_000;

  /** To time every read would make them a twentieth slower. */
  private static final int READS_PER_TIMED = 8;

  private static final ThreadLocal<ByteBuffer> COPY =
      ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(CHUNK_BYTES).order(LITTLE_ENDIAN));

  private final String name;
  private final FileChannel file;
  private final long origin;
  private final long bodyBytes;
  private final int headerChecksum;
  private final ByteBuffer checksums;
  private final boolean[] verified;
  private final AtomicLong waitedNanos = new AtomicLong();

  /** Reads the container at a position of a file. */
  ChunkReader(FileChannel file, long origin, Start start) throws IOException {
    name = start.source;
    this.file = file;
    this.origin = origin;
    bodyBytes = start.header.bodyBytes();
    headerChecksum = start.headerChecksum();
    verified = new boolean[Chunks.count(bodyBytes)];
    checksums = ByteBuffer.allocate(verified.length * Integer.BYTES).order(LITTLE_ENDIAN);
    Chunks.fill(name, file, checksums, origin + bodyBytes);
  }

  Content content(long start, long words) {
    record Range(ChunkReader file, long start, long length) implements Content {
      @Override
      public void stream(long from, ByteBuffer out) throws IOException {
        file.read(start + from, out);
      }

      @Override
      public boolean readPiece(long from, ByteBuffer out, BooleanSupplier isIntact)
          throws IOException {
        file.peek(start + from, out);
        return isIntact.getAsBoolean();
      }

      @Override
      public void checkSameFile() throws IOException {
        file.check(Header.CHECKSUM, file.headerChecksum);
      }
    }
    return new Range(this, start, words);
  }

  private ByteBuffer fetch(long position, long bytes) throws IOException {
    ByteBuffer copy = COPY.get().clear().limit((int) Math.min(CHUNK_BYTES, bytes));
    return Chunks.fill(name, file, copy, origin + position);
  }

  /** A file that was overwritten has lost its checksums, or has others. */
  private void check(long position, int checksum) throws IOException {
    if (fetch(position, Integer.BYTES).getInt(0) != checksum) {
      throw Chunks.damaged(name, "it was overwritten while in use");
    }
  }

  private void read(long word, ByteBuffer out) throws IOException {
    long first = word * Long.BYTES - out.position();
    while (out.hasRemaining()) {
      long position = first + out.position();
      int chunk = (int) (position / CHUNK_BYTES);
      int offset = (int) (position % CHUNK_BYTES);
      int length = Math.min(out.remaining(), CHUNK_BYTES - offset);
      int checksum = checksums.getInt(chunk * Integer.BYTES);
      if (verified[chunk]) {
        out.put(fetch(position, length));
        check(bodyBytes + (long) Integer.BYTES * chunk, checksum);
        continue;
      }
      ByteBuffer bytes = fetch(position - offset, bodyBytes - (position - offset));
      if (Chunks.checksum(bytes) != checksum) {
        throw Chunks.mismatch(name, chunk);
      }
      verified[chunk] = true;
      out.put(bytes.slice(offset, length));
    }
  }

  private void peek(long word, ByteBuffer out) throws IOException {
    boolean isTimed = ThreadLocalRandom.current().nextInt(READS_PER_TIMED) == 0;
    long began = isTimed ? System.nanoTime() : 0;
    for (long first = word * Long.BYTES - out.position(); out.hasRemaining(); ) {
      out.put(fetch(first + out.position(), out.remaining()));
    }
    long nanos = isTimed ? System.nanoTime() - began : 0;
    if (nanos > CACHED_NANOS) {
      waitedForDisk(READS_PER_TIMED * nanos);
    }
  }

  /**
   * A disk gives about a byte per nanosecond in order, but is slow to seek. So once small reads
   * have waited as long as one pass would take, a pass brings the container into the system's
   * cache.
   */
  private void waitedForDisk(long nanos) throws IOException {
    long before = waitedNanos.getAndAdd(nanos);
    if (before < bodyBytes && before + nanos >= bodyBytes) {
      for (long at = 0; at < bodyBytes; at += CHUNK_BYTES) {
        fetch(at, bodyBytes - at);
      }
    }
  }
}
