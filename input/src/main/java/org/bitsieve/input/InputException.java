package org.bitsieve.input;

import java.io.IOException;
import java.util.HexFormat;

/** Input that cannot be read as keys. The message is one line: the place, the cause, the remedy. */
public final class InputException extends IOException {
  InputException(String source, String problem) {
    super(printable(source + ": " + problem));
  }

  InputException(String source, long line, String problem) {
    this(source + ", line " + line, problem);
  }

  InputException causedBy(Throwable cause) {
    initCause(cause);
    return this;
  }

  /** Messages quote users' text, which must neither break the line nor steer a terminal. */
  private static String printable(String message) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < message.length(); i++) {
      char c = message.charAt(i);
      switch (c) {
        case '\n' -> text.append("\\n");
        case '\r' -> text.append("\\r");
        case '\t' -> text.append("\\t");
        default ->
            text.append(
                Character.isISOControl(c) ? "\\x" + HexFormat.of().toHexDigits((byte) c) : c);
      }
    }
    return text.toString();
  }
}
