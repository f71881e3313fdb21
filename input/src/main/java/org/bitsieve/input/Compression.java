package org.bitsieve.input;

import java.io.IOException;
import java.io.OutputStream;
import org.bitsieve.input.stream.Codec;
import org.bitsieve.input.stream.CodecStreams;

/** Compresses text output as its file name asks. */
public final class Compression {
  private Compression() {}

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
