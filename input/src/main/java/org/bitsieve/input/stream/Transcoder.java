package org.bitsieve.input.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;

/**
 * Turns text in some charset into UTF-8, as it arrives. It gives all the text before a malformed
 * byte and only then throws {@link CharacterCodingException}, so the caller knows the line.
 */
final class Transcoder extends BulkInputStream {
  /** Unicode reserves it for uses such as this, so no text holds it. */
  private static final String MALFORMED = "\uFFFF";

  private final Reader in;
  private final char[] chars = new char[64 << 10];
  private ByteArrayInputStream utf8 = new ByteArrayInputStream(new byte[0]);
  private boolean malformed;

  Transcoder(InputStream in, Charset charset) {
    this.in =
        new InputStreamReader(
            in,
            charset
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(MALFORMED));
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    while (utf8.available() == 0) {
      if (malformed) {
        throw new CharacterCodingException();
      }
      int count = in.read(chars);
      if (count < 0) {
        return -1;
      }
      String[] parts = new String(chars, 0, count).split(MALFORMED, 2);
      malformed = parts.length > 1;
      utf8 = new ByteArrayInputStream(parts[0].getBytes(UTF_8));
    }
    return utf8.read(buffer, offset, length);
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
