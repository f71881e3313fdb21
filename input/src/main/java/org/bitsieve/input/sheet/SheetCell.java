package org.bitsieve.input.sheet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A cell of a workbook.
 *
 * @param text its key, and what CSV shows of it
 * @param number what is stored of a number or a date; empty for any other cell
 * @param format the code of that number's format
 */
record SheetCell(Type type, String text, String number, String format) {
  static final SheetCell BLANK = text("");

  private static final Type[] TYPES = Type.values();
  private static final String NUMBER = "[-+]?[0-9]+(\\.[0-9]+)?";

  /** Excel keeps all the digits of these. */
  private static final Pattern SHORT_NUMBER =
      Pattern.compile("(?=.{1,15}$)(?!-[0.]*$)-?(?:0|[1-9][0-9]*)(?:\\.([0-9]+))?");

  /** In some countries a spreadsheet starts a new cell at a semicolon or a tab, even in quotes. */
  private static final Pattern FORMULA_START =
      Pattern.compile("(^|[;\\t])(?=[\\s&&[^\\t]]*+[-=+@])(?!" + NUMBER + "(\\z|[;\\t]))");

  enum Type {
    TEXT,
    NUMBER,
    BOOLEAN,
    ERROR,

    /** A whole number with more digits than Excel keeps. */
    ROUNDED,

    /** A formula with no result. */
    UNCALCULATED
  }

  static SheetCell text(String text) {
    return of(Type.TEXT, text);
  }

  static SheetCell of(Type type, String text) {
    return new SheetCell(type, text, "", "");
  }

  static SheetCell number(String text, String number, String format) {
    return new SheetCell(Type.NUMBER, text, number, format);
  }

  /** Returns a cell that looks like this one of a text file. A key must also read back as it is. */
  static SheetCell ofCsv(String text, boolean isKey) {
    Matcher number = SHORT_NUMBER.matcher(text);
    if (!number.matches()) {
      return text(text);
    }
    String decimals = number.group(1);
    if (decimals == null) {
      // The general format shows a long number with an exponent.
      return number(text, text, text.length() > 10 ? "0" : "");
    }
    return isKey && decimals.endsWith("0")
        ? text(text)
        : number(text, text, "0." + "0".repeat(decimals.length()));
  }

  boolean isBlank() {
    return type == Type.TEXT && text.isEmpty();
  }

  /** Returns what a CSV file shows. A spreadsheet would run such text as a formula. */
  String shown() {
    boolean mayRun = type == Type.TEXT && text.chars().anyMatch(c -> "-=+@".indexOf(c) >= 0);
    return mayRun ? FORMULA_START.matcher(text).replaceAll("$1'") : text;
  }

  /**
   * Returns a row as it is kept in a temporary file, and as it travels to a {@link SheetWriter}.
   */
  @SuppressWarnings("EnumOrdinal") // It never leaves the process.
  static byte[] encode(List<SheetCell> row) {
    List<byte[]> texts = new ArrayList<>();
    int length = row.size();
    for (SheetCell cell : row) {
      for (String text : cell.parts()) {
        texts.add(text.getBytes(UTF_8));
        length += Integer.BYTES + texts.get(texts.size() - 1).length;
      }
    }
    ByteBuffer out = ByteBuffer.allocate(length);
    int next = 0;
    for (SheetCell cell : row) {
      int parts = cell.parts().size();
      out.put((byte) (cell.type.ordinal() << 2 | parts));
      for (byte[] text : texts.subList(next, next += parts)) {
        out.putInt(text.length).put(text);
      }
    }
    return out.array();
  }

  private List<String> parts() {
    return !number.isEmpty()
        ? List.of(text, number, format)
        : text.isEmpty() ? List.of() : List.of(text);
  }

  static List<SheetCell> decode(byte[] bytes, int offset, int length) {
    List<SheetCell> row = new ArrayList<>();
    for (ByteBuffer in = ByteBuffer.wrap(bytes, offset, length); in.hasRemaining(); ) {
      int head = in.get();
      String[] parts = {"", "", ""};
      for (int i = 0; i < (head & 3); i++) {
        int size = in.getInt();
        parts[i] = new String(bytes, in.position(), size, UTF_8);
        in.position(in.position() + size);
      }
      row.add(head == 0 ? BLANK : new SheetCell(TYPES[head >> 2], parts[0], parts[1], parts[2]));
    }
    return row;
  }
}
