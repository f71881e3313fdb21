package org.bitsieve.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.List;
import java.util.Locale;
import org.bitsieve.input.batch.BadInput;

/** The kinds of source that are not text, by their first bytes. */
enum Signature {
  // The second is an archive with no file.
  ZIP(".*\\.(zip|xlsx)", "PK\3\4", "PK\5\6"),
  PARQUET(".*\\.parquet", "PAR1\25"),
  BITSIEVE("", "\211SIEVE"),
  TEXT("");

  /** What a source is, and all its bytes. */
  record Found(Signature signature, InputStream stream) {}

  private final String names;

  @SuppressWarnings("ImmutableEnumChecker") // Made by List.of.
  private final List<String> starts;

  Signature(String names, String... starts) {
    this.names = names;
    this.starts = List.of(starts);
  }

  /**
   * Reads only while the bytes may be a signature, so a slow pipe is not held up. The name counts
   * only for a file that is cut off within its signature.
   */
  static Found of(InputStream in, String name) throws IOException {
    String head = "";
    for (int b = in.read(); b >= 0; b = in.read()) {
      head += (char) b;
      Signature match = startingWith(head);
      if (match == TEXT || match.starts.contains(head)) {
        return new Found(match, new SequenceInputStream(stream(head), in));
      }
    }
    for (Signature kind : values()) {
      if (kind.mayStartWith(head) && name.toLowerCase(Locale.ROOT).matches(kind.names)) {
        throw BadInput.damaged("file", new EOFException());
      }
    }
    return new Found(TEXT, stream(head));
  }

  private static InputStream stream(String head) {
    return new ByteArrayInputStream(head.getBytes(ISO_8859_1));
  }

  private static Signature startingWith(String head) {
    for (Signature kind : values()) {
      if (kind.mayStartWith(head)) {
        return kind;
      }
    }
    return TEXT;
  }

  private boolean mayStartWith(String head) {
    for (String start : starts) {
      if (start.startsWith(head)) {
        return true;
      }
    }
    return false;
  }
}
