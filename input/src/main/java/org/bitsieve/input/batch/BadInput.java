package org.bitsieve.input.batch;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Input that does not fit its format. The reader adds the source and line to the message. */
public final class BadInput extends IOException {
  /** Counted from the start of the batch that was being read or parsed; 0 for the whole source. */
  public final long line;

  public BadInput(long line, String problem, @Nullable Throwable cause) {
    super(problem, cause);
    this.line = line;
  }
}
