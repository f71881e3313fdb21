package org.bitsieve.formats;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectStreamConstants;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import org.bitsieve.store.InvalidFileException;

/**
 * A filter's bytes, with their length known. Guava and Spark allocate whatever a header claims, so
 * they get a stream only once the header has been checked against the length.
 */
record Stored(String name, long length, InputStream in) implements Closeable {
  private static final int MAX_HEADER_BYTES = 16;

  static Stored of(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new InvalidFileException(file.toString(), "this is a folder, not a filter");
    }
    if (!Files.isRegularFile(file)) {
      return of(file.toString(), Files.readAllBytes(file));
    }
    return new Stored(
        file.toString(), Files.size(file), new BufferedInputStream(Files.newInputStream(file)));
  }

  static Stored of(String name, byte[] bytes) {
    return new Stored(name, bytes.length, new ByteArrayInputStream(bytes));
  }

  /** Returns the first bytes, with zeros for any that are missing, and leaves them to be read. */
  ByteBuffer header() throws IOException {
    in.mark(MAX_HEADER_BYTES);
    byte[] start = in.readNBytes(MAX_HEADER_BYTES);
    in.reset();
    return ByteBuffer.wrap(Arrays.copyOf(start, MAX_HEADER_BYTES));
  }

  void check(String tool, boolean plausible, int headerBytes, int words) throws IOException {
    if (header().getShort() == ObjectStreamConstants.STREAM_MAGIC) {
      throw new InvalidFileException(
          name,
          "this was saved by ObjectOutputStream, which cannot be read safely; load it in the program"
              + " that saved it, and save it again with the filter's writeTo");
    }
    if (!plausible || words < 1) {
      throw new InvalidFileException(
          name, "this does not begin as a " + tool + " Bloom filter does");
    }
    long expected = headerBytes + (long) Long.BYTES * words;
    if (length != expected) {
      throw new InvalidFileException(
          name,
          String.format(
              Locale.ROOT,
              "as a %s Bloom filter it is %s: %,d bytes instead of %,d",
              tool,
              length < expected ? "cut short" : "too long",
              length,
              expected));
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
