package org.bitsieve.internal.container;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.bitsieve.internal.base.Share;
import org.bitsieve.internal.disk.ScratchFile;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * Collects bytes whose number is not known beforehand into read-only {@link Words}: in memory while
 * they are few, then in a scratch file. Closing it before {@link #finish} drops them.
 */
public final class WordsOutput extends OutputStream {
  private static final int MAX_BUFFER = 1 << 20;

  private final Workspace workspace;
  private final int bufferLimit;
  private ByteBuffer buffer = ByteBuffer.allocate(256).order(LITTLE_ENDIAN);
  private @Nullable ScratchFile file;
  private long written;

  public WordsOutput(Workspace workspace) {
    this.workspace = workspace;
    bufferLimit = (int) Math.min(MAX_BUFFER, Share.OUTPUT_BUFFER.of(workspace.memory()));
  }

  /** Returns the number of bytes so far. */
  public long size() {
    return written + buffer.position();
  }

  public void writeLong(long value) throws IOException {
    if (buffer.remaining() < Long.BYTES) {
      makeRoom();
    }
    buffer.putLong(value);
  }

  @Override
  public void write(int b) throws IOException {
    if (!buffer.hasRemaining()) {
      makeRoom();
    }
    buffer.put((byte) b);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int part; length > 0; offset += part, length -= part) {
      if (!buffer.hasRemaining()) {
        makeRoom();
      }
      part = Math.min(length, buffer.remaining());
      buffer.put(bytes, offset, part);
    }
  }

  /** Writes zeros up to the end of a word. */
  public void pad() throws IOException {
    while (size() % Long.BYTES != 0) {
      write(0);
    }
  }

  private void makeRoom() throws IOException {
    if (buffer.capacity() < bufferLimit) {
      buffer = ByteBuffer.allocate(2 * buffer.capacity()).order(LITTLE_ENDIAN).put(buffer.flip());
      return;
    }
    if (file == null) {
      file = ScratchFile.create(workspace.tempDir());
    }
    drain(file);
  }

  private void drain(ScratchFile to) throws IOException {
    long end = size();
    to.write(buffer.flip(), written);
    written = end;
    buffer.clear();
  }

  public BufferWords finish() throws IOException {
    pad();
    if (file == null) {
      return BufferWords.of(buffer.flip());
    }
    drain(file);
    BufferWords words = BufferWords.of(file);
    file = null;
    return words;
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
