package org.bitsieve.input;

import java.io.IOException;
import java.util.List;

/** Tells a plain list from the table or JSON Lines that a format describes, by its first lines. */
final class PlainListCheck {
  private static final int MAX_LINES = 100;

  private PlainListCheck() {}

  static boolean isList(Block block, BlockReader reader, InputFormat format) throws IOException {
    TableTop top = new TableTop(block, reader, format);
    int line = top.nextLine(block.start, true);
    if (line < 0) {
      return true;
    }
    if (format.jsonField != null) {
      byte first = block.data[Bytes.skipBlanks(block.data, line, top.lineEnd(line))];
      return first != '{' && first != '[';
    }
    boolean named = format.columns.stream().anyMatch(Column::isNamed);
    HeaderSearch header = new HeaderSearch(top, format.columns, format.dialect);
    int parted = 0;
    int seen = 0;
    int quoted = 0;
    int firstLine = line;
    for (; line >= 0 && seen < MAX_LINES; line = top.nextLine(top.afterLine(line), true), seen++) {
      if (named && header.isHeader(line, seen == 0)) {
        return false;
      }
      quoted += block.data[line] == '"' ? 1 : 0;
      parted += hasCells(top, line, format) ? 1 : 0;
    }
    if (2 * parted < seen && 2 * quoted > seen) {
      throw top.error(
          firstLine,
          "the quotes may be CSV's or part of the keys; give --other-column 1 to drop them, or 0 to keep them");
    }
    return 2 * parted < seen;
  }

  private static boolean hasCells(TableTop top, int line, InputFormat format) throws IOException {
    for (Dialect dialect : format.dialect != null ? List.of(format.dialect) : Dialect.USUAL) {
      Row row = top.row(line, dialect);
      if (row != null && row.width > 1) {
        return true;
      }
    }
    return false;
  }
}
