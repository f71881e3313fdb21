package org.bitsieve.input.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.List;
import java.util.function.UnaryOperator;
import org.bitsieve.key.KeyHasher;
import org.jspecify.annotations.Nullable;

/** What the start of a file shows about it. Its format fills this in. */
public final class Layout {
  /** What messages call the file. */
  public String source = "";

  public @Nullable TableHeader header;

  /** Where the header lies in the first block of a text. */
  public int headerOffset;

  /** The places of the columns that were chosen for the key. */
  public List<Integer> keyCells = List.of();

  /** What the header calls the key's columns. */
  public List<String> keyNames = List.of();

  /** Whether only an option says that the header is one, and nothing in the file does. */
  public boolean isHeaderAssumed;

  /** Whether it is a table that is read as lines, so that any header counts as a row. */
  public boolean mayHaveHeader;

  /** Whether lines with text stand above the header. */
  public boolean hasTitles;

  /** What separates the cells of its rows; null if they have only one. */
  public @Nullable String separator;

  /** Set if the file is an exact index. */
  public @Nullable KeyHasher stored;

  public boolean isJson;
  public Charset charset = UTF_8;
  public boolean hasByteOrderMark;
  public String lineEnd = "\n";

  /** The widths of a sheet's columns; 0 where it has set none. */
  public List<Double> widths = List.of();

  /** Returns why this later file's keys cannot be compared with those of the first, or null. */
  public @Nullable String conflictWith(
      Layout first, boolean wholeRows, UnaryOperator<String> optionNames) {
    if (header == null
        || first.header == null
        || !(wholeRows || isHeaderAssumed)
        || TableHeader.areSame(keyNames, first.keyNames)) {
      return null;
    }
    return "its header %s differs from %s in %s; ".formatted(header, first.header, first.source)
        + Options.named(
            wholeRows
                ? "choose the key's columns with {columns}"
                : "give {headerLine} 1 if it is one",
            optionNames);
  }
}
