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
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.bitsieve.input.batch.Csv;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.lines.Block;
import org.bitsieve.input.lines.Bytes;
import org.bitsieve.input.sheet.SheetReader.Merge;
import org.bitsieve.input.stream.BulkInputStream;
import org.bitsieve.input.stream.Zip;
import org.bitsieve.spi.Disk;

/**
 * A sheet as CSV, with one line for each row, so that the rules of tables apply to it. It goes
 * whole into a temporary file first: damage then shows before any row is used, and its width and
 * merged cells are known.
 */
final class SheetText extends BulkInputStream {
  /** Begins a value that must not be a key. No XML can contain it. */
  static final char UNSURE = '\uFFFF';

  /** Stands for a line feed within a cell. */
  static final char LINE_FEED = '\uFFFE';

  private static final byte[] SEPARATOR_LINE = "sep=".getBytes(UTF_8);

  final List<Double> widths;

  /** The cells of the lines that have been read, until they are taken. */
  final Queue<List<SheetCell>> rows = new ArrayDeque<>();

  private final Options options;
  private final FileChannel scratch;
  private final DataInputStream stored;
  private final Queue<Merge> merges = new ArrayDeque<>();

  /** The merge that has begun in each column, with its value. */
  private final Map<Integer, Map.Entry<Merge, SheetCell>> merged = new HashMap<>();

  private int rowCount;
  private int width;
  private long bytesLeft;
  private int row;

  /** The mark makes it UTF-8, whatever charset was named for other inputs. */
  private ByteBuffer line = UTF_8.encode("\uFEFF");

  SheetText(Workbook book, Zip.Member part, Options options) throws IOException {
    this.options = options;
    bytesLeft = book.maxBytes;
    scratch = Disk.scratchFile(options.tempDir());
    try {
      DataOutputStream out =
          new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(scratch)));
      SheetReader reader = new SheetReader(book);
      Xml.read(part, xml -> reader.read(xml, (number, cells) -> store(number, cells, out)));
      out.flush();
      widths = reader.widths;
      reader.merges.stream().sorted(Comparator.comparingInt(Merge::top)).forEach(merges::add);
      stored =
          new DataInputStream(
              new BufferedInputStream(Channels.newInputStream(scratch.position(0))));
    } catch (IOException | RuntimeException | Error e) {
      scratch.close();
      throw e;
    }
  }

  private boolean store(int number, List<SheetCell> cells, DataOutputStream out)
      throws IOException {
    for (; rowCount < number; rowCount++) {
      out.writeInt(0);
    }
    byte[] bytes = SheetCell.encode(cells);
    out.writeInt(bytes.length);
    out.write(bytes);
    rowCount++;
    width = Math.max(width, cells.size());
    bytesLeft -= bytes.length;
    if (bytesLeft < (options.readsCells() ? (long) width * rowCount : 0)) {
      throw Workbook.tooLarge();
    }
    return true;
  }

  int rowsTaken() {
    return row - rows.size();
  }

  int width() {
    return width;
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
    if (row == rowCount) {
      return false;
    }
    byte[] bytes = new byte[stored.readInt()];
    stored.readFully(bytes);
    List<SheetCell> cells = SheetCell.decode(bytes, 0, bytes.length);
    fillMerged(cells);
    row++;
    rows.add(cells);
    byte[] text = textOf(cells);
    int padding = options.readsCells() ? width - Math.max(1, cells.size()) : 0;
    line =
        ByteBuffer.allocate(text.length + padding + 1)
            .put(text)
            .put((",".repeat(padding) + '\n').getBytes(UTF_8))
            .flip();
    return true;
  }

  /** A row that has no value of its own stays blank, as it only makes the one above it higher. */
  private void fillMerged(List<SheetCell> cells) throws IOException {
    if (!cells.isEmpty() && !merged.isEmpty()) {
      merged.values().removeIf(merge -> merge.getKey().bottom() < row);
      long length = 0;
      for (Map.Entry<Merge, SheetCell> merge : merged.values()) {
        SheetReader.put(cells, merge.getKey().column(), merge.getValue());
        length += merge.getValue().text().length();
      }
      bytesLeft -= length;
      if (length > Block.MAX_ROW || bytesLeft < 0) {
        throw Workbook.tooLarge();
      }
    }
    while (!merges.isEmpty() && merges.element().top() <= row) {
      Merge merge = merges.remove();
      if (merge.column() >= 0 && merge.column() < cells.size()) {
        merged.put(merge.column(), Map.entry(merge, cells.get(merge.column())));
      }
    }
  }

  /** Without columns, the line is the key: a lone cell's value, or else the row's CSV. */
  private byte[] textOf(List<SheetCell> cells) {
    boolean errorIsAValue = options.columns().isEmpty() && cells.size() > 1;
    List<byte[]> texts = new ArrayList<>(cells.size());
    for (SheetCell cell : cells) {
      boolean isUnsure =
          cell.type() == SheetCell.Type.ROUNDED
              || cell.type() == SheetCell.Type.UNCALCULATED
              || (cell.type() == SheetCell.Type.ERROR && !errorIsAValue);
      texts.add((isUnsure ? UNSURE + cell.text() : cell.text()).getBytes(UTF_8));
    }
    byte[] text =
        options.readsCells()
            ? Csv.row(texts, SheetText::looksLikeLayout)
            : texts.size() == 1 ? texts.get(0) : Csv.row(texts);
    return Bytes.contains(text, 0, text.length, '\n')
        ? new String(text, UTF_8).replace('\n', LINE_FEED).getBytes(UTF_8)
        : text;
  }

  /** Unless it is in quotes, such a cell would be taken for padding or for a separator's name. */
  private static boolean looksLikeLayout(byte[] cell) {
    return cell.length > 0
        && (Bytes.isBlank(cell[0])
            || Bytes.isBlank(cell[cell.length - 1])
            || Bytes.startsWith(cell, 0, cell.length, SEPARATOR_LINE));
  }

  @Override
  public void close() throws IOException {
    scratch.close();
  }
}
