package org.bitsieve.input;

/**
 * One {@code --column} option.
 *
 * @param text the option as it was given
 * @param index the column's place from 0, or -1 if the text is a name
 */
record Column(String text, int index) {
  /** The most columns that a key may be chosen from. */
  static final int LIMIT = 1 << 20;

  static Column parse(String option) {
    String text = option.strip();
    if (text.isEmpty()) {
      throw new IllegalArgumentException("--column needs a name, or a number from 1");
    }
    if (!text.matches("[0-9]+")) {
      return new Column(text, -1);
    }
    int number = text.length() > 9 ? 0 : Integer.parseInt(text);
    if (number < 1 || number > LIMIT) {
      throw new IllegalArgumentException(
          "--column " + text + " is out of range; columns count from 1 to " + LIMIT);
    }
    return new Column(text, number - 1);
  }

  boolean isNamed() {
    return index < 0;
  }
}
