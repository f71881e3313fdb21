package org.bitsieve.input;

import java.io.IOException;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.bitsieve.input.batch.BadInput;

/** Input that cannot be read as keys. The message is one line: the place, the cause, the remedy. */
public final class InputException extends IOException {
  InputException(String source, String problem) {
    super(printable(source + ": " + problem));
  }

  /** {@code linesBefore} are those of the source before the batch in which it was found. */
  static InputException of(BadInput bad, String source, CompletableFuture<Long> linesBefore) {
    String place = bad.line == 0 ? source : source + ", line " + (linesBefore.join() + bad.line);
    return new InputException(place, String.valueOf(bad.getMessage())).causedBy(bad);
  }

  InputException causedBy(Throwable cause) {
    initCause(cause);
    return this;
  }

  /** Messages quote users' text, which must neither break the line nor steer a terminal. */
  private static String printable(String message) {
    return Pattern.compile("\\p{Cc}")
        .matcher(message.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t"))
        .replaceAll(c -> "\\\\x" + HexFormat.of().toHexDigits((byte) c.group().charAt(0)));
  }
}
