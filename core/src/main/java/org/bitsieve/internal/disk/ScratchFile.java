package org.bitsieve.internal.disk;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** A private temporary file that the system frees when it is closed or the process ends. */
public record ScratchFile(Path dir, FileChannel channel) implements Closeable {

  public static ScratchFile create(Path dir) throws IOException {
    try {
      // On Unix the JDK unlinks a DELETE_ON_CLOSE file as soon as it is open.
      Path path = Files.createTempFile(dir, "bitsieve", ".scratch");
      return new ScratchFile(dir, FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE));
    } catch (IOException e) {
      throw failure(dir, IoErrors.reason(e), e);
    }
  }

  /** Takes the space now: a write to a hole in a mapping, on a full disk, would kill the JVM. */
  public void preallocate(long bytes) throws IOException {
    long free = dir.toFile().getUsableSpace();
    if (bytes > free) {
      String reason =
          String.format(Locale.ROOT, "it needs %,d bytes and %,d are free", bytes, free);
      throw failure(dir, reason, new IOException(reason));
    }
    ByteBuffer zeros = ByteBuffer.allocate((int) Math.min(bytes, 1 << 18));
    for (long at = 0; at < bytes; at += zeros.capacity()) {
      write(zeros.clear().limit((int) Math.min(zeros.capacity(), bytes - at)), at);
    }
  }

  public void write(ByteBuffer bytes, long position) throws IOException {
    try {
      while (bytes.hasRemaining()) {
        position += channel.write(bytes, position);
      }
    } catch (IOException e) {
      throw failure(dir, IoErrors.reason(e), e);
    }
  }

  public void read(ByteBuffer bytes, long position) throws IOException {
    for (int n; bytes.hasRemaining(); position += n) {
      n = channel.read(bytes, position);
      if (n < 0) {
        throw new EOFException("a temporary file in " + dir + " was cut short");
      }
    }
  }

  private static IOException failure(Path dir, String reason, IOException cause) {
    return new IOException(
        "cannot write a temporary file in %s: %s; free some space or choose another temporary folder"
            .formatted(dir, reason),
        cause);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
