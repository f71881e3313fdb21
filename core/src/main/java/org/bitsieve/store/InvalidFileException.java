package org.bitsieve.store;

import java.io.IOException;

/** A file or stream is damaged, cut short, or not in a format that this release knows. */
public sealed class InvalidFileException extends IOException {
  /** It does not begin as a Bitsieve file does, so it may be another program's. */
  public static final class NotBitsieve extends InvalidFileException {
    public NotBitsieve(String source) {
      super(source, "this is not a Bitsieve file");
    }
  }

  /** The message is the file's name, a colon, and the problem. */
  public InvalidFileException(String source, String problem) {
    super(source + ": " + problem);
  }
}
