package org.bitsieve.input.table;

import org.bitsieve.input.lines.Block;
import org.bitsieve.input.lines.Bytes;

/** Cells between runs of blanks. They stay where they are in the block. */
final class WordCells extends Cells {
  private final Block block;
  private final int firstKept;
  private final int lastKept;

  WordCells(Block block, int firstKept, int lastKept) {
    this.block = block;
    this.firstKept = firstKept;
    this.lastKept = lastKept;
  }

  @Override
  void split(int from, int to) {
    byte[] data = block.data;
    int end = block.startOfComment(from, to);
    cells.reset(data);
    int count = 0;
    for (int i = Bytes.skipBlanks(data, from, end); i < end && count <= lastKept; count++) {
      int blank = Bytes.indexOfBlank(data, i, end);
      if (count >= firstKept) {
        cells.add(i, blank - i);
      }
      i = Bytes.skipBlanks(data, blank, end);
    }
    width = count;
    usedWidth = count;
  }
}
