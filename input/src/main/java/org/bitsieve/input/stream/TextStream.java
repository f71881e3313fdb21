package org.bitsieve.input.stream;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.Locale;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Options;
import org.jspecify.annotations.Nullable;

/**
 * A source without its compression, its byte-order mark and its charset.
 *
 * @param utf8 its text; unless it had to be converted, it is not checked to be UTF-8
 */
public record TextStream(
    InputStream utf8, @Nullable Codec codec, Charset charset, boolean hasByteOrderMark) {
  /** Enough for every signature. */
  private static final int HEAD_BYTES = 12;

  /** Files that are taken for lists of keys by mistake: a signature, and what to say. */
  private static final String[][] NOT_TEXT = {
    {"504b0304", "a zip archive or an Excel workbook within another archive; unpack that first"},
    {
      "d0cf11e0a1b11ae1",
      "an old or encrypted Excel or Office file; save the sheet as .xlsx, with no password, or as CSV"
    },
    {"377abcaf271c", "a 7-Zip archive; extract it first"},
    {"526172211a07", "a RAR archive; extract it first"},
    {"04224d18", "compressed with LZ4; pipe it through lz4 -dc"},
    {"5041523115", "a Parquet file within an archive; unpack that first"},
    {"895349455645", "a Bitsieve file within an archive; unpack that first"},
  };

  /** The same, for files whose start could also be text: a pattern of their first bytes. */
  private static final String[][] BINARY = {
    {".{257}ustar", "a tar archive; extract it first, or pipe a file of it in with tar -xO"},
    {"SQLite format 3", "an SQLite database; export the table with sqlite3 -csv -header"},
    {".{8}DUCK", "a DuckDB database; export the table as Parquet or CSV"},
    {"PAR[E1]", "an encrypted Parquet file; write it again without encryption"},
    {"ORC|Obj\1|ARROW1", "an ORC, Avro or Arrow file; convert it to Parquet or CSV"},
    {"%PDF-", "a PDF document; get its table as CSV"},
  };

  /** Says what a file is that has turned out not to be text, if its start shows that. */
  public static void refuseBinaryFormats(byte[] start, int length) throws BadInput {
    String head = new String(start, 0, Math.min(length, 512), ISO_8859_1);
    for (String[] kind : BINARY) {
      if (head.matches("(?s)(" + kind[0] + ").*")) {
        throw new BadInput("this is " + kind[1]);
      }
    }
  }

  /** Reads no further than the first {@code terminator}, so a slow pipe is not held up. */
  public static TextStream open(InputStream stored, String name, Options options)
      throws IOException {
    byte terminator = options.terminator();
    InputStream in = stored;
    byte[] head = head(in, terminator);
    Codec codec = Codec.ofContent(head, name);
    if (codec != null) {
      try {
        if (head.length == 0) {
          throw new EOFException();
        }
        in = CodecStreams.decompress(codec, join(head, 0, in, terminator));
        head = head(in, terminator);
      } catch (IOException e) {
        throw new TextStream(in, codec, UTF_8, false).explain(e, 0, options);
      }
    }
    String hex = HexFormat.of().formatHex(head);
    for (String[] kind : NOT_TEXT) {
      if (hex.startsWith(kind[0])) {
        throw new BadInput("this is " + kind[1]);
      }
    }
    // No mark starts with an ASCII character, so most files need not load the library.
    ByteOrderMark mark = head.length > 0 && head[0] <= 0 ? markOf(head) : null;
    Charset charset = mark == null ? options.encoding() : Charset.forName(mark.getCharsetName());
    in = join(head, mark == null ? 0 : mark.length(), in, terminator);
    return new TextStream(
        charset.equals(UTF_8) ? in : new Transcoder(in, charset), codec, charset, mark != null);
  }

  /** Says why a read failed. {@code line} is the one that was being read. */
  public BadInput explain(IOException failure, long line, Options options) {
    if (failure instanceof CharacterCodingException) {
      return new BadInput(
          line,
          "the text is not " + charset + options.named("; name its charset with {encoding}"),
          failure);
    }
    return BadInput.damaged(
        codec == null ? "data" : codec.name().toLowerCase(Locale.ROOT) + " data", failure);
  }

  private static byte[] head(InputStream in, byte terminator) throws IOException {
    ByteArrayOutputStream head = new ByteArrayOutputStream();
    for (int b = in.read(); b >= 0; b = in.read()) {
      head.write(b);
      if (b == terminator || head.size() == HEAD_BYTES) {
        break;
      }
    }
    return head.toByteArray();
  }

  private static InputStream join(byte[] head, int from, InputStream rest, byte terminator)
      throws IOException {
    InputStream start = new ByteArrayInputStream(head, from, head.length - from);
    if (head.length == HEAD_BYTES || (head.length > 0 && head[head.length - 1] == terminator)) {
      return new SequenceInputStream(start, rest);
    }
    // It has ended, which a terminal says only once.
    rest.close();
    return start;
  }

  private static @Nullable ByteOrderMark markOf(byte[] head) throws IOException {
    return BOMInputStream.builder()
        .setByteOrderMarks(
            ByteOrderMark.UTF_8,
            ByteOrderMark.UTF_16LE,
            ByteOrderMark.UTF_16BE,
            ByteOrderMark.UTF_32LE,
            ByteOrderMark.UTF_32BE)
        .setByteArray(head)
        .get()
        .getBOM();
  }
}
