package org.bitsieve.cli.rows;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.spi.Disk;

/**
 * Finds the rows that a command drops. Every row waits in a queue. As rows are selected in input
 * order, all that lie before a selected one there were dropped.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here starts where its array does.
final class Rejects implements Closeable {
  private static final int BATCH_BYTES = 1 << 18;

  final RowFile file;

  /**
   * Holds whole batches, each after its length. It is used again from its start once it is empty.
   */
  private final FileChannel queue;

  private long head;
  private long tail;

  /** The rest of the oldest batch: each row after its length. */
  private ByteBuffer oldest = ByteBuffer.allocate(0);

  Rejects(RowFile file, Path tempDir) throws IOException {
    this.file = file;
    try {
      queue = Disk.scratchFile(tempDir);
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  void add(ByteSlices rows) throws IOException {
    for (int from = 0, to; from < rows.size(); from = to) {
      int length = 0;
      for (to = from; to < rows.size() && length < BATCH_BYTES; to++) {
        length += Integer.BYTES + rows.length(to);
      }
      ByteBuffer batch = ByteBuffer.allocate(Integer.BYTES + length).putInt(length);
      for (int i = from; i < to; i++) {
        batch.putInt(rows.length(i)).put(rows.data(), rows.offset(i), rows.length(i));
      }
      for (batch.flip(); batch.hasRemaining(); ) {
        tail += queue.write(batch, tail);
      }
    }
  }

  /** Drops the rows before this one. Of equal rows, it does not matter which is taken for it. */
  void skipTo(byte[] row, int offset, int length) throws IOException {
    for (int size; (size = next()) >= 0; ) {
      int at = oldest.position() - size;
      if (Arrays.equals(oldest.array(), at, at + size, row, offset, offset + length)) {
        return;
      }
      file.print("", oldest.array(), at, size);
    }
    throw new IllegalStateException("a selected row is not among those that were read");
  }

  /** Moves past the next row, and returns its length; or -1. */
  private int next() throws IOException {
    if (!oldest.hasRemaining()) {
      if (head == tail) {
        return -1;
      }
      oldest = take(take(Integer.BYTES).getInt());
      if (head == tail) {
        head = 0;
        tail = 0;
      }
    }
    int size = oldest.getInt();
    oldest.position(oldest.position() + size);
    return size;
  }

  private ByteBuffer take(int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    while (bytes.hasRemaining()) {
      if (queue.read(bytes, head + bytes.position()) < 0) {
        throw new EOFException("a temporary file was cut off");
      }
    }
    head += length;
    return bytes.flip();
  }

  void commit() throws IOException {
    for (int size; (size = next()) >= 0; ) {
      file.print("", oldest.array(), oldest.position() - size, size);
    }
    file.commit();
  }

  @Override
  public void close() throws IOException {
    try (queue) {
      file.close();
    }
  }
}
