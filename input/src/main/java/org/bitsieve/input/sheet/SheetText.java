package org.bitsieve.input.sheet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.Stream;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.lines.Block;
import org.bitsieve.input.stream.BulkInputStream;
import org.bitsieve.spi.Disk;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;

/**
 * A sheet as CSV of {@link SheetCell}s, a line for each row. It is converted whole into a temporary
 * file first, so damage shows before any row is used, and the rows can be given one width.
 */
final class SheetText extends BulkInputStream {
  private static final int MAX_ROWS = 1 << 20;
  private static final int MAX_COLUMNS = 1 << 14;

  private final CellValues values = new CellValues();
  private final FileChannel scratch;
  private final boolean padded;
  private final DataInputStream rows;
  private int rowsLeft;
  private int width;

  /** The mark makes it UTF-8, whatever charset was named for other inputs. */
  private ByteBuffer line = UTF_8.encode("\uFEFF");

  /** Without {@code padded}, rows end at their last value, and each is one line. */
  SheetText(Sheet sheet, boolean padded, long maxBytes, Path tempDir) throws IOException {
    this.padded = padded;
    scratch = Disk.scratchFile(tempDir);
    try (Stream<Row> all = sheet.openStream()) {
      convert(all.iterator(), maxBytes);
      rows =
          new DataInputStream(
              new BufferedInputStream(Channels.newInputStream(scratch.position(0))));
    } catch (IOException | RuntimeException | Error e) {
      scratch.close();
      throw e;
    }
  }

  private void convert(Iterator<Row> all, long maxBytes) throws IOException {
    DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(scratch)));

    long bytes = 0;
    while (all.hasNext()) {
      Row row = all.next();
      if (row.getRowNum() > MAX_ROWS || row.getCellCount() > MAX_COLUMNS) {
        throw new BadInput("the sheet is larger than Excel allows");
      }
      StringBuilder text = new StringBuilder();
      int used = 1;
      for (int column = 0;
          column < row.getCellCount() && text.length() <= Block.MAX_ROW;
          column++) {
        String cell = values.of(row.getCell(column)).encoded();
        if (!cell.isEmpty()) {
          text.append(",".repeat(column + 1 - used))
              .append(padded ? cell : cell.replace('\n', SheetCell.LINE_FEED));
          used = column + 1;
        }
      }
      if (text.isEmpty()) {
        continue;
      }
      while (rowsLeft < row.getRowNum() - 1) {
        write(out, 1, "");
      }
      bytes += write(out, used, text.toString());
      if (text.length() > Block.MAX_ROW
          || bytes + (padded ? (long) width * rowsLeft : 0) > maxBytes) {
        throw SheetFormat.tooLarge();
      }
    }
    out.flush();
  }

  boolean allTextWasMissing() {
    return values.allTextWasMissing();
  }

  boolean isEmpty() {
    return rowsLeft == 0;
  }

  private int write(DataOutputStream out, int cells, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    out.writeInt(cells);
    out.writeInt(bytes.length);
    out.write(bytes);
    width = Math.max(width, cells);
    rowsLeft++;
    return bytes.length;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    int done = 0;
    while (done < length && (line.hasRemaining() || nextLine())) {
      int count = Math.min(length - done, line.remaining());
      line.get(buffer, offset + done, count);
      done += count;
    }
    return done == 0 && length > 0 ? -1 : done;
  }

  private boolean nextLine() throws IOException {
    if (rowsLeft == 0) {
      return false;
    }
    rowsLeft--;
    int missing = width - rows.readInt();
    int length = rows.readInt();
    byte[] text = new byte[length + (padded ? missing : 0) + 1];
    rows.readFully(text, 0, length);
    Arrays.fill(text, length, text.length, (byte) ',');
    text[text.length - 1] = '\n';
    line = ByteBuffer.wrap(text);
    return true;
  }

  @Override
  public void close() throws IOException {
    scratch.close();
  }
}
