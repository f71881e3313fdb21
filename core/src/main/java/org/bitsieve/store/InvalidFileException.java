package org.bitsieve.store;

import java.io.IOException;

/** A file or stream is damaged, cut short, or not in a format that this release knows. */
public final class InvalidFileException extends IOException {
  /** The message is the file's name, a colon, and the problem. */
  public InvalidFileException(String source, String problem) {
    super(source + ": " + problem);
  }
}
