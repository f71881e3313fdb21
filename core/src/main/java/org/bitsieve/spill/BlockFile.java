package org.bitsieve.spill;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import org.bitsieve.store.internal.ScratchFile;
import org.jspecify.annotations.Nullable;

/**
 * Equal blocks in one scratch file, shared by many {@link Run}s. A block is read once and its place
 * is then reused, so the file is no larger than the most data held at once. The file is created by
 * the first block. Thread-safe.
 */
public final class BlockFile implements Closeable {
  private final Path dir;
  private final int blockBytes;
  private @Nullable ScratchFile file;
  private int blocks;
  private int[] free = new int[16];
  private int freeCount;

  public BlockFile(Path dir, int blockBytes) {
    this.dir = dir;
    this.blockBytes = blockBytes;
  }

  public int blockBytes() {
    return blockBytes;
  }

  int put(byte[] block) throws IOException {
    int place;
    synchronized (this) {
      place = freeCount > 0 ? free[--freeCount] : blocks++;
    }
    file().write(ByteBuffer.wrap(block, 0, blockBytes), (long) place * blockBytes);
    return place;
  }

  void take(int place, byte[] block) throws IOException {
    file().read(ByteBuffer.wrap(block, 0, blockBytes), (long) place * blockBytes);
    synchronized (this) {
      if (freeCount == free.length) {
        free = Arrays.copyOf(free, 2 * freeCount);
      }
      free[freeCount++] = place;
    }
  }

  private synchronized ScratchFile file() throws IOException {
    if (file == null) {
      file = ScratchFile.create(dir);
    }
    return file;
  }

  @Override
  public synchronized void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
