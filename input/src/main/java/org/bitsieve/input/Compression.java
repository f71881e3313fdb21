package org.bitsieve.input;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;
import org.bitsieve.input.stream.Codec;
import org.bitsieve.input.stream.CodecStreams;

/** Compresses text output as its file name asks. */
public final class Compression {
  private Compression() {}

  /**
   * Returns the ending of a file's name in lower case, apart from that of its compression.
   *
   * @hidden
   */
  public static String endingOf(String fileName) {
    int end = Codec.ofFileName(fileName) == null ? fileName.length() : fileName.lastIndexOf('.');
    int dot = fileName.lastIndexOf('.', end - 1);
    return dot <= fileName.lastIndexOf('/')
        ? ""
        : fileName.substring(dot + 1, end).toLowerCase(Locale.ROOT);
  }

  /**
   * Returns a stream that compresses into {@code out} if the name ends in {@code .gz}, {@code
   * .zst}, {@code .bz2} or {@code .xz}, and otherwise {@code out} itself. Closing it completes the
   * data and closes {@code out}.
   */
  public static OutputStream compress(OutputStream out, String fileName) throws IOException {
    Codec codec = Codec.ofFileName(fileName);
    return codec == null ? out : CodecStreams.compress(codec, out);
  }
}
