package org.bitsieve.input.stream;

import java.io.IOException;
import java.io.InputStream;

/** A stream that is defined by its array read. */
public abstract class BulkInputStream extends InputStream {
  @Override
  public abstract int read(byte[] buffer, int offset, int length) throws IOException;

  @Override
  public final int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 1 ? one[0] & 0xFF : -1;
  }
}
