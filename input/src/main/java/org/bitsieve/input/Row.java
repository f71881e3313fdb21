package org.bitsieve.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import org.bitsieve.key.ByteSlices;

/** One row of a table: where it lies in its block, and its cells. Reused; not thread-safe. */
final class Row {
  int from;

  /** Where the row ends, before its line end. */
  int to;

  /** Where the next line starts. */
  int next;

  /** The number of cells. */
  int width;

  /** The number of cells up to the last that is not blank; 0 for a blank row or a comment. */
  int usedWidth;

  private final int kept;
  private final ByteSlices inPlace = new ByteSlices(new byte[0]);
  private final SliceBuffer unquoted = new SliceBuffer();

  /** Makes a row that keeps its first {@code kept} cells, and only counts the others. */
  Row(int kept) {
    this.kept = kept;
  }

  /** Forgets the cells; those added next with {@link #add} lie in {@code data}. */
  void clear(byte[] data) {
    inPlace.reset(data);
    unquoted.clear();
    width = 0;
    usedWidth = 0;
  }

  /** Adds a cell that lies in the block. */
  void add(int cellFrom, int cellTo) {
    if (width++ < kept) {
      inPlace.add(cellFrom, cellTo - cellFrom);
    }
    if (Bytes.skipBlanks(inPlace.data(), cellFrom, cellTo) < cellTo) {
      usedWidth = width;
    }
  }

  /** Adds a cell whose bytes are the low bytes of {@code chars}. */
  void addUnquoted(char[] chars, int cellFrom, int cellTo) {
    if (width++ < kept) {
      int at = unquoted.allocate(cellTo - cellFrom);
      byte[] data = unquoted.slices().data();
      for (int i = cellFrom; i < cellTo; i++) {
        data[at++] = (byte) chars[i];
      }
    }
    for (int i = cellFrom; i < cellTo && usedWidth < width; i++) {
      if (!Bytes.isBlank((byte) chars[i])) {
        usedWidth = width;
      }
    }
  }

  ByteSlices cells() {
    return inPlace.size() > 0 ? inPlace : unquoted.slices();
  }

  /** Returns the cells as a header's names: text without space around it. */
  List<String> names() {
    ByteSlices cells = cells();
    List<String> names = new ArrayList<>();
    for (int i = 0; i < cells.size(); i++) {
      // Longer than any name; spares decoding a huge cell.
      int length = Math.min(cells.length(i), 4096);
      names.add(
          new String(cells.data(), cells.offset(i), length, UTF_8).replace('\u00a0', ' ').strip());
    }
    return names;
  }
}
