package org.bitsieve.input;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import org.bitsieve.spi.Disk;

/** A set of rows, as one bit each in a temporary file. They are added in ascending order. */
final class Places implements Closeable {
  private static final int WINDOW_BYTES = 1 << 16;

  private final FileChannel file;
  private final byte[] window = new byte[WINDOW_BYTES];
  private long windowStart;
  private boolean isWritten;

  Places(Path tempDir) throws IOException {
    file = Disk.scratchFile(tempDir);
  }

  void add(long place) throws IOException {
    while ((place >>> 3) - windowStart >= WINDOW_BYTES) {
      write();
      Arrays.fill(window, (byte) 0);
      windowStart += WINDOW_BYTES;
    }
    window[(int) ((place >>> 3) - windowStart)] |= (byte) (1 << (place & 7));
    isWritten = false;
  }

  private void write() throws IOException {
    for (ByteBuffer rest = ByteBuffer.wrap(window); rest.hasRemaining(); ) {
      file.write(rest, windowStart + rest.position());
    }
    isWritten = true;
  }

  /** Returns those among so many from one on, which is bit 0. */
  BitSet among(long first, int count) throws IOException {
    if (!isWritten) {
      write();
    }
    ByteBuffer bits = ByteBuffer.allocate(count / Byte.SIZE + 2);
    while (bits.hasRemaining() && file.read(bits, (first >>> 3) + bits.position()) >= 0) {
      // It ends after the last place.
    }
    int skipped = (int) (first & 7);
    return BitSet.valueOf(bits.flip()).get(skipped, Math.addExact(skipped, count));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
