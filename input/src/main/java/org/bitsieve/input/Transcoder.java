package org.bitsieve.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/**
 * Turns text in some charset into UTF-8. Unlike a {@code Reader}, it hands over all the text before
 * a malformed byte and only then fails, so the caller knows the line.
 */
final class Transcoder extends BulkInputStream {
  private static final int BUFFER = 64 << 10;

  private final InputStream in;
  private final CharsetDecoder decoder;
  private final ByteBuffer encoded = ByteBuffer.allocate(BUFFER).flip();
  private final CharBuffer chars = CharBuffer.allocate(BUFFER);
  private ByteBuffer utf8 = ByteBuffer.allocate(0);
  private CoderResult result = CoderResult.UNDERFLOW;
  private boolean ended;

  Transcoder(InputStream in, Charset charset) {
    this.in = in;
    this.decoder = charset.newDecoder();
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    while (!utf8.hasRemaining()) {
      if (result.isError()) {
        throw new MalformedException(decoder.charset());
      }
      if (result.isUnderflow()) {
        if (ended) {
          return -1;
        }
        refill();
      }
      result = decoder.decode(encoded, chars.clear(), ended);
      if (ended && result.isUnderflow()) {
        result = decoder.flush(chars);
      }
      utf8 = UTF_8.encode(chars.flip());
    }
    int count = Math.min(length, utf8.remaining());
    utf8.get(buffer, offset, count);
    return count;
  }

  private void refill() throws IOException {
    encoded.compact();
    int count = in.read(encoded.array(), encoded.position(), encoded.remaining());
    ended = count < 0;
    encoded.position(encoded.position() + Math.max(count, 0)).flip();
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  /** The next bytes are not in the charset. The message gives cause and remedy, but no place. */
  static final class MalformedException extends IOException {
    MalformedException(Charset charset) {
      super("the text is not " + charset + "; name its charset with --encoding");
    }
  }
}
