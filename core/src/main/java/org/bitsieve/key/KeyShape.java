package org.bitsieve.key;

import java.util.List;

/**
 * What a file has recorded of its keys.
 *
 * @param parts the number of columns or fields that each is made of
 * @param columns their names, in a state of {@code dedupe} that was made from a table; else empty
 */
public record KeyShape(int parts, List<String> columns) {
  public KeyShape {
    columns = List.copyOf(columns);
  }

  /** Makes the shape of keys whose parts have no names. */
  public KeyShape(int parts) {
    this(parts, List.of());
  }

  /** Tells whether keys of the two can be compared. */
  public boolean fits(KeyShape other) {
    return parts == other.parts
        && (columns.isEmpty()
            || other.columns.isEmpty()
            || String.join("\0", columns).equalsIgnoreCase(String.join("\0", other.columns)));
  }

  @Override
  public String toString() {
    return (parts == 1 ? "1 part" : parts + " parts")
        + (columns.isEmpty() ? "" : " (" + String.join(", ", columns) + ")");
  }
}
