package org.bitsieve.internal.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Equal blocks in one scratch file, shared by many {@link Run}s. A block is read once, and its
 * place is then reused a few megabytes at a time, so the file takes little more than the most data
 * held at once. The file is created by the first block. Thread-safe.
 */
public final class BlockFile implements Closeable {
  /** This many blocks of a run are contiguous, so that the system's read-ahead works. */
  private static final int EXTENT = 32;

  private final Path dir;
  private final int blockBytes;
  private @Nullable ScratchFile file;
  private int extents;
  private final Deque<Integer> free = new ArrayDeque<>();

  public BlockFile(Path dir, int blockBytes) {
    this.dir = dir;
    this.blockBytes = blockBytes;
  }

  public int blockBytes() {
    return blockBytes;
  }

  /** Writes a run's next block, given the place of its last or -1, and returns the new place. */
  int put(byte[] block, int previous) throws IOException {
    int place = (previous + 1) % EXTENT != 0 ? previous + 1 : newExtent();
    file().write(ByteBuffer.wrap(block, 0, blockBytes), (long) place * blockBytes);
    return place;
  }

  private synchronized int newExtent() {
    return EXTENT * (free.isEmpty() ? extents++ : free.pop());
  }

  /** Reads a block, and frees its extent if the run has no more in it. */
  void take(int place, byte[] block, boolean last) throws IOException {
    file().read(ByteBuffer.wrap(block, 0, blockBytes), (long) place * blockBytes);
    if (last || (place + 1) % EXTENT == 0) {
      release(place / EXTENT);
    }
  }

  private synchronized void release(int extent) {
    free.push(extent);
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
