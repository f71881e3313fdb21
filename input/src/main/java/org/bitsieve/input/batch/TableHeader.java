package org.bitsieve.input.batch;

import java.util.List;
import java.util.stream.IntStream;
import org.bitsieve.key.ByteSlices;

/**
 * A table's header.
 *
 * @param row its text as it was in the input, without its line end
 * @param separator what separates its cells
 */
@SuppressWarnings("ArrayRecordComponent") // Compared by hasSameColumns alone.
public record TableHeader(byte[] row, List<String> names, String separator) {
  /** Tells whether this table's rows can go under the other header. */
  public boolean hasSameColumns(TableHeader other) {
    return separator.equals(other.separator) && areSame(names, other.names);
  }

  static boolean areSame(List<String> names, List<String> others) {
    return names.size() == others.size()
        && IntStream.range(0, names.size())
            .allMatch(i -> names.get(i).equalsIgnoreCase(others.get(i)));
  }

  @Override
  public String toString() {
    String text = String.join(separator.isEmpty() ? " " : separator, names);
    return '"' + text.substring(0, Math.min(300, text.length())) + '"';
  }

  /** Tells cheaply whether the first of some cells has the length and first letter of a name. */
  public boolean mayName(ByteSlices cells) {
    boolean found = false;
    for (int i = 0, length = cells.length(0); i < names.size() && length > 0; i++) {
      int first = cells.data()[cells.offset(0)] | ' ';
      found |= names.get(i).length() == length && (names.get(i).charAt(0) | ' ') == first;
    }
    return found;
  }
}
