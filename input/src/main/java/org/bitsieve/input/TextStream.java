package org.bitsieve.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.HexFormat;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Takes the compression, the byte-order mark and the charset off a source. */
final class TextStream {
  /** Files that are taken for lists of keys by mistake: a signature, and what to say. */
  private static final String[][] NOT_TEXT = {
    {"504b0304", "a zip archive or an Excel workbook; unzip it, or save the sheet as CSV"},
    {"d0cf11e0a1b11ae1", "an Excel or other Office file; save the sheet as CSV"},
    {"377abcaf271c", "a 7-Zip archive; extract it first"},
    {"526172211a07", "a RAR archive; extract it first"},
    {"04224d18", "compressed with LZ4; pipe it through lz4 -dc"},
    {"5041523115", "a Parquet file; export the column as text or CSV"},
    {"895349455645", "a Bitsieve file, not a list; see info, query and export"},
  };

  private TextStream() {}

  /** Returns the text of {@code stored} in UTF-8; unless it had to be converted, unchecked. */
  static InputStream open(InputStream stored, String name, Charset encoding) throws IOException {
    PeekedStream in = new PeekedStream(stored);
    byte[] head = in.head();
    Codec codec = Codec.ofContent(head, name);
    if (codec != null) {
      in = new PeekedStream(CodecStreams.decompress(codec, in, name));
      head = in.head();
    }
    String hex = HexFormat.of().formatHex(head);
    for (String[] kind : NOT_TEXT) {
      if (hex.startsWith(kind[0])) {
        throw new InputException(name, "this is " + kind[1]);
      }
    }
    // No mark starts with an ASCII character, so most files need not load the library.
    Charset charset = head.length > 0 && head[0] <= 0 ? skipMark(head, in, encoding) : encoding;
    return charset.equals(UTF_8) ? in : new Transcoder(in, charset);
  }

  private static Charset skipMark(byte[] head, InputStream in, Charset unmarked)
      throws IOException {
    try (BOMInputStream marked =
        BOMInputStream.builder()
            .setByteOrderMarks(
                ByteOrderMark.UTF_8,
                ByteOrderMark.UTF_16LE,
                ByteOrderMark.UTF_16BE,
                ByteOrderMark.UTF_32LE,
                ByteOrderMark.UTF_32BE)
            .setByteArray(head)
            .get()) {
      ByteOrderMark mark = marked.getBOM();
      if (mark == null) {
        return unmarked;
      }
      in.skipNBytes(mark.length());
      return Charset.forName(mark.getCharsetName());
    }
  }
}
