package org.bitsieve.input.sheet;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javax.xml.stream.XMLStreamException;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.lines.Block;
import org.bitsieve.input.stream.Zip;

/** Reads the XML of one sheet. Rows and columns count from 0. */
final class SheetReader {
  private static final int MAX_ROWS = 1 << 20;
  private static final int MAX_COLUMNS = 1 << 14;
  private static final int MAX_EXPONENT = 400;

  /** Takes each row that has a value, up to its last, and tells whether to go on. */
  interface Rows {
    boolean take(int row, List<SheetCell> cells) throws IOException;
  }

  /** Cells below each other that show the value of the top one. */
  record Merge(int column, int top, int bottom) {}

  final List<Double> widths = new ArrayList<>();
  final List<Merge> merges = new ArrayList<>();
  private final Workbook book;

  SheetReader(Workbook book) {
    this.book = book;
  }

  static boolean hasValue(Workbook book, Zip.Member part) throws IOException {
    return !Xml.peek(part, xml -> new SheetReader(book).read(xml, (row, cells) -> false));
  }

  /** Tells whether it came to the end. */
  boolean read(Xml xml, Rows rows) throws IOException, XMLStreamException {
    while (xml.nextChild()) {
      switch (xml.name()) {
        case "cols" -> readWidths(xml);
        case "mergeCells" -> readMerges(xml);
        case "sheetData" -> {
          if (!readRows(xml, rows)) {
            return false;
          }
        }
        default -> xml.skip();
      }
    }
    return true;
  }

  private void readWidths(Xml xml) throws XMLStreamException {
    for (; xml.nextChild("col"); xml.skip()) {
      String width = xml.attribute("width");
      int first = Math.min(MAX_COLUMNS, xml.integer("min", 1));
      while (!width.isEmpty() && widths.size() < Math.min(MAX_COLUMNS, xml.integer("max", first))) {
        widths.add(widths.size() + 1 < first ? 0 : Double.parseDouble(width));
      }
    }
  }

  /** A value stays in its first column, so that a title over all of them is still one cell. */
  private void readMerges(Xml xml) throws XMLStreamException {
    for (; xml.nextChild("mergeCell"); xml.skip()) {
      String[] corners = xml.attribute("ref").split(":", -1);
      Merge merge =
          new Merge(column(corners[0]), row(corners[0]), row(corners[corners.length - 1]));
      if (merge.bottom > merge.top) {
        merges.add(merge);
      }
    }
  }

  private static int column(String address) {
    int column = 0;
    for (int i = 0; i < Math.min(4, address.length()) && address.charAt(i) >= 'A'; i++) {
      column = 26 * column + (address.charAt(i) & 0x1F);
    }
    return column - 1;
  }

  private static int row(String address) {
    return Integer.parseInt(address.replaceFirst("\\D*", "")) - 1;
  }

  private boolean readRows(Xml xml, Rows rows) throws IOException, XMLStreamException {
    for (int row = 0; xml.nextChild("row"); row++) {
      row = Math.max(row, xml.integer("r", 0) - 1);
      List<SheetCell> cells = new ArrayList<>();
      long length = 0;
      for (int column = 0; xml.nextChild("c"); column++) {
        String address = xml.attribute("r");
        column = address.isEmpty() ? column : column(address);
        SheetCell cell = readCell(xml);
        length += cell.text().length();
        if (cell.isBlank()) {
          continue;
        } else if (row >= MAX_ROWS || column >= MAX_COLUMNS) {
          throw new BadInput("the sheet is larger than Excel allows");
        } else if (length > Block.MAX_ROW) {
          throw Workbook.tooLarge();
        }
        put(cells, column, cell);
      }
      if (!cells.isEmpty() && !rows.take(row, cells)) {
        return false;
      }
    }
    return true;
  }

  static void put(List<SheetCell> row, int column, SheetCell cell) {
    if (column < row.size()) {
      row.set(column, cell);
    } else {
      if (column > row.size()) {
        row.addAll(Collections.nCopies(column - row.size(), SheetCell.BLANK));
      }
      row.add(cell);
    }
  }

  private SheetCell readCell(Xml xml) throws IOException, XMLStreamException {
    String type = xml.attribute("t");
    CellFormat format = book.format(xml.integer("s", 0));
    boolean hasFormula = false;
    String value = null;
    while (xml.nextChild()) {
      switch (xml.name()) {
        case "v" -> value = Xml.unescaped(xml.text());
        case "is" -> {
          value = xml.richText();
          type = "inlineStr";
        }
        default -> {
          hasFormula |= xml.name().equals("f");
          xml.skip();
        }
      }
    }
    if (value != null && (type.equals("str") || type.equals("inlineStr"))) {
      return SheetCell.text(value);
    }
    value = value == null ? "" : value.strip();
    if (hasFormula
        && (value.isEmpty()
            || (book.awaitsCalculation && value.equals("0") && !type.equals("s")))) {
      return SheetCell.of(SheetCell.Type.UNCALCULATED, "");
    } else if (value.isEmpty()) {
      return SheetCell.BLANK;
    }
    return switch (type) {
      case "s" -> SheetCell.text(book.sharedText(Integer.parseInt(value)));
      case "b" -> SheetCell.of(SheetCell.Type.BOOLEAN, value.matches("0|false") ? "FALSE" : "TRUE");
      case "e" -> SheetCell.of(SheetCell.Type.ERROR, value);
      case "d" -> format.cell(value);
      default -> number(value, format);
    };
  }

  private SheetCell number(String digits, CellFormat format) throws BadInput {
    if (Character.isLetter(digits.charAt(digits.length() - 1))) {
      return SheetCell.of(SheetCell.Type.ERROR, "#NUM!");
    }
    BigDecimal number = digits.length() < MAX_EXPONENT ? new BigDecimal(digits) : null;
    if (number == null || Math.abs((long) number.scale()) >= MAX_EXPONENT) {
      throw new BadInput("a cell holds more than Excel can");
    }
    return format.cell(number, book.countsFrom1904);
  }
}
