package org.bitsieve.cli.console;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.util.PrimitiveIterator;

/** A buffered stream for lines, without the lock that the JDK's takes on every call. */
public final class LineWriter extends OutputStream {
  private final OutputStream out;
  private final byte[] buffer = new byte[1 << 16];
  private int size;

  /** The byte that ends a line. */
  public int terminator = '\n';

  LineWriter(OutputStream out) {
    this.out = out;
  }

  public void lines(PrimitiveIterator.OfLong values) throws IOException {
    while (values.hasNext()) {
      byte[] digits = Long.toString(values.nextLong()).getBytes(US_ASCII);
      line(digits, 0, digits.length);
    }
  }

  public void line(byte[] bytes, int offset, int length) throws IOException {
    write(bytes, offset, length);
    write(terminator);
  }

  @Override
  public void write(int b) throws IOException {
    if (size == buffer.length) {
      drain();
    }
    buffer[size++] = (byte) b;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    while (length > buffer.length - size) {
      int part = buffer.length - size;
      System.arraycopy(bytes, offset, buffer, size, part);
      size += part;
      drain();
      offset += part;
      length -= part;
    }
    System.arraycopy(bytes, offset, buffer, size, length);
    size += length;
  }

  private void drain() throws IOException {
    if (size > 0) {
      out.write(buffer, 0, size);
      size = 0;
    }
  }

  @Override
  public void flush() throws IOException {
    drain();
    out.flush();
  }

  @Override
  public void close() throws IOException {
    drain();
    out.close();
  }
}
