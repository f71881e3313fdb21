package org.bitsieve.input.sheet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.bitsieve.input.stream.Zip;
import org.dhatim.fastexcel.RichText;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/**
 * Takes lines of {@link SheetCell}s, and writes a workbook of one sheet. Closing it completes that.
 */
public final class SheetWriter extends OutputStream {
  private static final String APPLICATION = "Bitsieve";
  private static final int ROWS_HELD = 1000;
  private static final int SECONDS_PER_DAY = 86_400;
  private static final Pattern NOT_XML =
      Pattern.compile("[\\x00-\\x08\\x0B-\\x1F]|_(?=x\\p{XDigit}{4}_)");

  /** An editor that leaves the application's name as it was still adds parts of its own. */
  private static final Pattern PARTS =
      Pattern.compile(
          "[^/]*|(_rels|docProps|xl/_rels)/.*|xl/(workbook|styles|sharedStrings|worksheets/sheet1)\\.xml");

  private final OutputStream out;
  private final Workbook book;
  private final Worksheet sheet;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private boolean inQuotes;
  private int row;

  public SheetWriter(OutputStream out) {
    this.out = new BufferedOutputStream(out);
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

  @Override
  public void write(int b) throws IOException {
    inQuotes ^= b == '"';
    if (b != '\n' || inQuotes) {
      line.write(b);
      return;
    }
    List<SheetCell> cells = SheetCell.split(line.toString(UTF_8));
    line.reset();
    if (row == Worksheet.MAX_ROWS || cells.size() > Worksheet.MAX_COLS) {
      throw new IOException(
          "a sheet holds at most 1,048,576 rows of 16,384 cells; write CSV instead");
    }
    for (int column = 0; column < cells.size(); column++) {
      put(column, cells.get(column));
    }
    if (++row % ROWS_HELD == 0) {
      sheet.flush();
    }
  }

  private void put(int column, SheetCell cell) {
    String value = cell.value();
    if (value.isEmpty()) {
      return;
    } else if (cell.isText() || value.startsWith("#")) {
      String escaped =
          NOT_XML
              .matcher(value)
              .replaceAll(
                  c ->
                      "_x" + HexFormat.of().withUpperCase().toHexDigits(c.group().charAt(0)) + "_");
      if (escaped.equals(escaped.strip())) {
        sheet.inlineString(row, column, escaped);
      } else {
        // Only this form keeps the white space around it.
        sheet.inlineString(row, column, RichText.builder().run(escaped).end().build());
      }
    } else if (SheetCell.NUMBER.matcher(value).matches()) {
      sheet.value(row, column, new BigDecimal(value));
    } else if (Character.isLetter(value.charAt(0))) {
      sheet.value(row, column, value.equals("TRUE"));
    } else if (value.contains("T")) {
      sheet.value(row, column, LocalDateTime.parse(value));
      sheet.style(row, column).format("yyyy-mm-dd hh:mm:ss").set();
    } else if (value.contains(":")) {
      sheet.value(row, column, LocalTime.parse(value).toNanoOfDay() / 1e9 / SECONDS_PER_DAY);
      sheet.style(row, column).format("hh:mm:ss").set();
    } else {
      sheet.value(row, column, LocalDate.parse(value));
      sheet.style(row, column).format("yyyy-mm-dd").set();
    }
  }

  @Override
  public void close() throws IOException {
    book.finish();
    out.close();
  }
}
