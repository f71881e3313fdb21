package org.bitsieve.input.batch;

import java.util.List;
import java.util.stream.IntStream;

/**
 * One column of the key.
 *
 * @param text the option as it was given
 * @param index the column's place from 0, or -1 if the text can only be a name
 * @param isRange whether each cell from that place on is a key
 */
public record Column(String text, int index, boolean isRange) {
  /** The most columns that a key may be chosen from. */
  public static final int LIMIT = 1 << 20;

  public static Column parse(String option) {
    String text = option.strip();
    if (text.isEmpty() || text.equals("0-")) {
      throw new IllegalArgumentException("{columns} needs a name, or a number from 1");
    }
    boolean numbered = text.matches("[1-9][0-9]{0,5}-?");
    return new Column(
        text,
        numbered ? Integer.parseInt(text.replace("-", "")) - 1 : -1,
        numbered && text.endsWith("-"));
  }

  public boolean isNamed() {
    return index < 0;
  }

  /**
   * Returns where it stands under a header: a number by its place, unless that is past the last
   * column; a name with the same letter case if it does so anywhere.
   */
  public List<Integer> placesIn(List<String> names) {
    if (!isNamed() && index < names.size()) {
      return List.of(index);
    }
    boolean exact = names.contains(text);
    return IntStream.range(0, names.size())
        .filter(i -> exact ? names.get(i).equals(text) : names.get(i).equalsIgnoreCase(text))
        .boxed()
        .toList();
  }
}
