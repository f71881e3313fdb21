package org.bitsieve.input.batch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.Key;

/**
 * Writes the cells of formats that have no text of their own. It works on bytes, as keys may be
 * any.
 */
public final class Csv {
  private Csv() {}

  public static boolean needsQuotes(byte[] data, int offset, int length) {
    for (int i = offset; i < offset + length; i++) {
      byte b = data[i];
      if (b <= ',' && (b == ',' || b == '"' || b == '\n' || b == '\r')) {
        return true;
      }
    }
    return false;
  }

  /** Returns the row of a compound key's fields. */
  public static byte[] ofKey(byte[] key) {
    ByteSlices fields = new ByteSlices();
    Key.appendFields(fields, key, 0, key.length);
    return row(IntStream.range(0, fields.size()).mapToObj(fields::copy).toList());
  }

  /** Returns the cells with commas between them, in quotes where RFC 4180 needs that. */
  public static byte[] row(List<byte[]> cells) {
    return row(cells, cell -> false);
  }

  /** The same, with quotes around some further cells. */
  public static byte[] row(List<byte[]> cells, Predicate<byte[]> alsoQuoted) {
    ByteArrayOutputStream row = new ByteArrayOutputStream();
    for (byte[] cell : cells) {
      if (needsQuotes(cell, 0, cell.length) || alsoQuoted.test(cell)) {
        String quoted = '"' + new String(cell, ISO_8859_1).replace("\"", "\"\"") + '"';
        row.writeBytes(quoted.getBytes(ISO_8859_1));
      } else {
        row.writeBytes(cell);
      }
      row.write(',');
    }
    return Arrays.copyOf(row.toByteArray(), Math.max(0, row.size() - 1));
  }
}
