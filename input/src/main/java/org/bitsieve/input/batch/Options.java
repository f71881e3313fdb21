package org.bitsieve.input.batch;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.spi.Keys;
import org.jspecify.annotations.Nullable;

/**
 * The options that all formats share. {@code InputFormat.Builder} describes them.
 *
 * @param wholeRows whether the key is all the cells of a row; there are then no columns
 * @param rowsAreKeys whether the key of such a row is its text instead
 * @param terminator the byte that ends a line
 * @param orList whether a source may be a plain list instead
 * @param isLaterInput whether its rows are never printed, so that nobody would see a part missing
 * @param mayDropRepeats whether a reader may leave out a row that has no key, or one that it has
 *     given before
 */
public record Options(
    List<Column> columns,
    boolean wholeRows,
    boolean rowsAreKeys,
    Charset encoding,
    boolean raw,
    boolean requiresUtf8,
    byte terminator,
    @Nullable String comment,
    KeyHasher keyOptions,
    boolean keepsRowsWithoutKey,
    boolean skipsBadRows,
    UnaryOperator<String> optionNames,
    boolean orList,
    boolean isLaterInput,
    boolean mayDropRepeats,
    Path tempDir) {

  public boolean readsCells() {
    return wholeRows || !columns.isEmpty();
  }

  /** Tells whether each cell from some column on is a key, and its own row. */
  public boolean isRange() {
    return !columns.isEmpty() && columns.get(0).isRange();
  }

  /** Returns a message with each option in braces, such as {@code {raw}}, as users call it. */
  public String named(String message) {
    return named(message, optionNames);
  }

  public static String named(String message, UnaryOperator<String> optionNames) {
    return Pattern.compile("\\{(\\w+)}")
        .matcher(message)
        .replaceAll(option -> Matcher.quoteReplacement(optionNames.apply(option.group(1))));
  }

  /** Refuses a part of a source that is safe to read only with a heap of so many bytes. */
  public void requireHeap(long bytes, String part, String otherRemedy) throws BadInput {
    if (bytes > Runtime.getRuntime().maxMemory()) {
      throw new BadInput(lacksHeap(bytes, part, otherRemedy));
    }
  }

  /** Returns the message of {@link #requireHeap}. */
  public String lacksHeap(long bytes, String part, String otherRemedy) {
    return part
        + named(" needs more memory; raise {heap} to ")
        + ((bytes >> 20) + 1)
        + "m, or "
        + otherRemedy;
  }

  /** Tells whether trimming, if there is any, leaves nothing of a key. */
  public boolean isEmpty(byte[] key, int offset, int length) {
    return Keys.isEmpty(keyOptions, key, offset, length);
  }
}
