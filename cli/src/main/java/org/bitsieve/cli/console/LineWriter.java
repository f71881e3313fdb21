package org.bitsieve.cli.console;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.nio.charset.Charset;
import java.util.PrimitiveIterator;
import org.apache.commons.io.output.ProxyOutputStream;
import org.apache.commons.io.output.WriterOutputStream;

/** A buffered stream for lines, without the lock that the JDK's takes on every call. */
public final class LineWriter extends OutputStream {
  private OutputStream out;
  private boolean endsInCrLf;
  private final byte[] buffer = new byte[1 << 16];
  private int size;

  /** The byte that ends a line. */
  public int terminator = '\n';

  LineWriter(OutputStream out) {
    this.out = out;
  }

  /** Converts its UTF-8 and its line ends. Call it before anything is written. */
  public void writeAs(Charset charset, String lineEnd) throws IOException {
    endsInCrLf = lineEnd.equals("\r\n");
    if (!charset.equals(UTF_8)) {
      out =
          WriterOutputStream.builder()
              .setCharset(UTF_8)
              .setWriter(new OutputStreamWriter(out, charset.newEncoder()))
              .get();
    }
    if (lineEnd.equals("\r")) {
      out =
          new ProxyOutputStream(out) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
              super.write(
                  new String(bytes, offset, length, ISO_8859_1)
                      .replace('\n', '\r')
                      .getBytes(ISO_8859_1));
            }
          };
    }
  }

  public void lines(PrimitiveIterator.OfLong values) throws IOException {
    while (values.hasNext()) {
      byte[] digits = Long.toString(values.nextLong()).getBytes(US_ASCII);
      line(digits, 0, digits.length);
    }
  }

  public void line(byte[] bytes, int offset, int length) throws IOException {
    write(bytes, offset, length);
    if (endsInCrLf) {
      write('\r');
    }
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
