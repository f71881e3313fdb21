package org.bitsieve.internal.container;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.bitsieve.internal.container.Chunks.CHUNK_BYTES;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/**
 * Reads a saved file without mapping it, so that none of it counts as the process's memory. Each
 * chunk is verified when it is first read. The JDK closes the file once this is garbage.
 * Thread-safe, but an interrupt during a read closes the file for all.
 */
final class ChunkReader {
  private final String name;
  private final FileChannel file;
  private final long bodyBytes;
  private final ByteBuffer checksums;
  private final boolean[] verified;
  private final ThreadLocal<ByteBuffer> copy =
      ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(CHUNK_BYTES).order(LITTLE_ENDIAN));

  ChunkReader(String name, FileChannel file, long bodyBytes) throws IOException {
    this.name = name;
    this.file = file;
    this.bodyBytes = bodyBytes;
    verified = new boolean[Chunks.count(bodyBytes)];
    checksums = ByteBuffer.allocate(verified.length * Integer.BYTES).order(LITTLE_ENDIAN);
    Chunks.fill(name, file, checksums, bodyBytes);
  }

  Content content(long start, long words) {
    record Part(ChunkReader file, long start, long length) implements Content {
      @Override
      public void stream(long from, ByteBuffer out) throws IOException {
        file.read(start + from, out);
      }
    }
    return new Part(this, start, words);
  }

  private void read(long word, ByteBuffer out) throws IOException {
    long origin = word * Long.BYTES - out.position();
    while (out.hasRemaining()) {
      long position = origin + out.position();
      int chunk = (int) (position / CHUNK_BYTES);
      int offset = (int) (position % CHUNK_BYTES);
      int length = Math.min(out.remaining(), CHUNK_BYTES - offset);
      ByteBuffer bytes = copy.get().clear();
      if (verified[chunk]) {
        out.put(Chunks.fill(name, file, bytes.limit(length), position));
        // A file that was overwritten since has lost this chunk's checksum, or has another.
        Chunks.fill(
            name,
            file,
            bytes.clear().limit(Integer.BYTES),
            bodyBytes + (long) Integer.BYTES * chunk);
        if (bytes.getInt(0) != checksums.getInt(chunk * Integer.BYTES)) {
          throw Chunks.mismatch(name, chunk);
        }
        continue;
      }
      long start = position - offset;
      Chunks.fill(name, file, bytes.limit((int) Math.min(CHUNK_BYTES, bodyBytes - start)), start);
      if (Chunks.checksum(bytes) != checksums.getInt(chunk * Integer.BYTES)) {
        throw Chunks.mismatch(name, chunk);
      }
      verified[chunk] = true;
      out.put(bytes.slice(offset, length));
    }
  }
}
