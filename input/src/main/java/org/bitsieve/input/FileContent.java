package org.bitsieve.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.sheet.SheetWriter;
import org.bitsieve.input.sheet.Workbook;
import org.bitsieve.input.stream.TextStream;
import org.bitsieve.input.stream.Zip;

/** What a file holds, whatever its name. It tells a program what writing over the file destroys. */
public enum FileContent {
  /** Text, which may be compressed or empty. */
  TEXT,
  /** A Bitsieve file. */
  FILTER,
  /** A Parquet file. */
  PARQUET,
  /** A zip archive that is not a workbook. */
  ZIP,
  /** A workbook that another program saved last. */
  WORKBOOK,
  /** A workbook that the command line wrote, which has nothing but the values of one sheet. */
  PLAIN_WORKBOOK,
  /** A portable Roaring bitmap, which may be compressed. */
  ROARING,
  /** Anything else, or a file that is too damaged to tell. */
  OTHER;

  private static final int HEAD_BYTES = 8 << 10;

  /** Text may have a NUL between keys, or in each character, but not so many in a row. */
  private static final String BINARY = "\0\0\0";

  /** Its cookie, after a count and a key in the 64-bit form; or an empty one of those. */
  private static final String ROARING_START = "(?s)(.{4}\0{4}.{4})?[:;]0.*|\0{8}";

  /** Returns what a regular file holds. */
  public static FileContent of(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      Signature.Found found = Signature.of(in, "-");
      return switch (found.signature()) {
        case BITSIEVE -> FILTER;
        case PARQUET -> PARQUET;
        case ZIP -> ofZip(file);
        case TEXT -> ofStream(found.stream());
      };
    } catch (BadInput e) {
      return OTHER;
    }
  }

  private static FileContent ofZip(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file);
        Zip zip = new Zip(channel, InputFormat.LINES.options)) {
      if (!Workbook.isIn(zip)) {
        return ZIP;
      }
      return SheetWriter.wrote(zip) ? PLAIN_WORKBOOK : WORKBOOK;
    }
  }

  private static FileContent ofStream(InputStream stored) throws IOException {
    TextStream text = TextStream.open(stored, "", InputFormat.LINES.options);
    try (InputStream in = text.utf8()) {
      String head = new String(in.readNBytes(HEAD_BYTES), ISO_8859_1);
      if (!head.contains(BINARY)) {
        return TEXT;
      }
      return head.matches(ROARING_START) ? ROARING : OTHER;
    } catch (IOException e) {
      throw text.explain(e, 0, InputFormat.LINES.options);
    }
  }
}
