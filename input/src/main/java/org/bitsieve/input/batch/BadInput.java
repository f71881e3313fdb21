package org.bitsieve.input.batch;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Input that does not fit its format. The reader adds the source and line to the message. */
public final class BadInput extends IOException {
  /** Counted from the start of the batch that was being read or parsed; 0 for the whole source. */
  public final long line;

  /** Returns the error for a file of this format that its reader failed on. */
  public static BadInput damaged(String format, Exception cause) {
    String detail = cause.getMessage() == null ? "" : " (" + cause.getMessage() + ")";
    return cause instanceof BadInput known
        ? known
        : new BadInput(
            "the " + format + " is cut off or damaged" + detail + "; get a whole copy", cause);
  }

  /** For a problem of the whole source. */
  public BadInput(String problem) {
    this(problem, null);
  }

  public BadInput(String problem, @Nullable Throwable cause) {
    this(0, problem, cause);
  }

  public BadInput(long line, String problem, @Nullable Throwable cause) {
    super(problem, cause);
    this.line = line;
  }

  /** For a format whose files cannot follow each other in one stream. */
  public static BadInput joined(String format) {
    return new BadInput(
        "this is more than one " + format + ", joined; give each as an input of its own");
  }
}
