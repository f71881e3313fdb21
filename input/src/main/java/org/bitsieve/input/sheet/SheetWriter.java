package org.bitsieve.input.sheet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.bitsieve.input.stream.Zip;
import org.dhatim.fastexcel.RichText;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** Writes a workbook of one sheet, from rows that were read for one. */
public final class SheetWriter {
  private static final String APPLICATION = "Bitsieve";
  private static final int MAX_TEXT = 32_767;
  private static final int MIN_FITTED = 9;
  private static final int MAX_FITTED = 60;
  private static final int ROWS_HELD = 1000;
  private static final Pattern NOT_XML =
      Pattern.compile("[\\x00-\\x08\\x0B-\\x1F]|_(?=x\\p{XDigit}{4}_)");

  /** An editor that leaves the application's name as it was still adds parts of its own. */
  private static final Pattern PARTS =
      Pattern.compile(
          "[^/]*|(_rels|docProps|xl/_rels)/.*|xl/(workbook|styles|sharedStrings|worksheets/sheet1)\\.xml");

  private final OutputStream out;
  private final Workbook book;
  private final Worksheet sheet;
  private final Map<Integer, Integer> fitted = new HashMap<>();
  private List<Double> widths = List.of();
  private int row;

  public SheetWriter(OutputStream out) {
    this.out = new BufferedOutputStream(CloseShieldOutputStream.wrap(out));
    book = new Workbook(this.out, APPLICATION, null);
    sheet = book.newWorksheet("Sheet1");
  }

  /**
   * Tells whether a workbook is one of these. A program that saves it again puts its name there.
   */
  public static boolean wrote(Zip workbook) throws IOException {
    for (Zip.Member part : workbook.members()) {
      if (part.name().equals("docProps/app.xml")) {
        try (InputStream in = part.open()) {
          return new String(in.readNBytes(1 << 16), UTF_8)
                  .contains("<Application>" + APPLICATION + "<")
              && workbook.members().stream().allMatch(one -> PARTS.matcher(one.name()).matches());
        }
      }
    }
    return false;
  }

  /** Gives its columns the widths that they had. Any others fit their first rows. */
  public void setWidths(List<Double> widths) {
    this.widths = widths;
  }

  /** Writes a row, after a further cell if {@code first} is not empty. */
  public void write(String first, byte[] bytes, int offset, int length) throws IOException {
    List<SheetCell> cells = SheetCell.decode(bytes, offset, length);
    int shift = first.isEmpty() ? 0 : 1;
    if (shift > 0) {
      cells.add(0, SheetCell.ofCsv(first, false));
    }
    if (row == Worksheet.MAX_ROWS || cells.size() > Worksheet.MAX_COLS) {
      throw new IOException(
          "a sheet holds at most 1,048,576 rows of 16,384 cells; write CSV instead");
    }
    for (int column = 0; column < cells.size(); column++) {
      put(column, cells.get(column));
      if (row < ROWS_HELD) {
        fit(
            column,
            column >= shift && column - shift < widths.size() ? widths.get(column - shift) : 0,
            cells.get(column));
      }
    }
    if (++row % ROWS_HELD == 0) {
      sheet.flush();
    }
  }

  private void fit(int column, double given, SheetCell cell) {
    int needed =
        Math.min(
            MAX_FITTED,
            2 + Math.max(cell.text().length(), cell.format().split(";", -1)[0].length()));
    double width =
        given > 0 ? given : fitted.merge(column, Math.max(MIN_FITTED, needed), Math::max);
    sheet.width(column, Math.min(Worksheet.MAX_COL_WIDTH, width));
  }

  private void put(int column, SheetCell cell) throws IOException {
    if (!cell.number().isEmpty()) {
      sheet.value(row, column, new BigDecimal(cell.number()));
      if (!cell.format().isEmpty()) {
        sheet.style(row, column).format(cell.format()).set();
      }
    } else if (cell.type() == SheetCell.Type.BOOLEAN) {
      sheet.value(row, column, cell.text().equals("TRUE"));
    } else if (cell.text().length() > MAX_TEXT) {
      throw new IOException("a workbook's cell holds at most 32,767 characters; write CSV instead");
    } else if (!cell.isBlank()) {
      String escaped =
          NOT_XML
              .matcher(cell.text())
              .replaceAll(
                  c ->
                      "_x" + HexFormat.of().withUpperCase().toHexDigits(c.group().charAt(0)) + "_");
      if (escaped.equals(escaped.strip())) {
        sheet.inlineString(row, column, escaped);
      } else {
        // Only this form keeps the white space around it.
        sheet.inlineString(row, column, RichText.builder().run(escaped).end().build());
      }
    }
  }

  /** Completes the workbook, and leaves the stream open. */
  public void finish() throws IOException {
    book.finish();
    out.flush();
  }
}
