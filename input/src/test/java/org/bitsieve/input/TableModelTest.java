package org.bitsieve.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.bitsieve.key.Key;
import org.junit.jupiter.api.Test;

/** Random tables, as people save them, give the model's rows or an error, however they arrive. */
class TableModelTest {
  private static final int TABLES = 6000;
  private static final List<String> CELLS =
      List.of(
          "a",
          "b7",
          "1,5",
          "x;y",
          "Email",
          "5\" nail",
          "\"so\"",
          "two\nlines",
          "é 用",
          "",
          " ",
          "t\tab",
          "#1");

  private final Random random = new Random(1);

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private boolean sometimes() {
    return random.nextInt(4) == 0;
  }

  @Test
  void givesTheModelsRowsOrAnError() throws IOException {
    int refused = 0;
    for (int i = 0; i < TABLES; i++) {
      SavedTable table = new SavedTable();
      InputFormat.Builder format = table.format();
      Object whole = read(format, table.bytes, Integer.MAX_VALUE);
      Object inPieces = read(format, table.bytes, 1 + random.nextInt(20));

      assertThat(inPieces).as("table %d: %s", i, table.text).isEqualTo(whole);
      if (whole instanceof String) {
        refused += table.hasTheName ? 1 : 0;
      } else {
        assertThat(table.hasTheName).as("table %d: %s", i, table.text).isTrue();
        assertThat(whole)
            .as("table %d: %s", i, table.text)
            .isEqualTo(List.of(table.keys, table.rows));
      }
    }
    // A reader that refused everything would pass all the above.
    assertThat(refused).isLessThan(TABLES / 10);
  }

  /** Returns the keys and the rows, or the error's text. */
  private Object read(InputFormat.Builder format, byte[] bytes, int most) throws IOException {
    Random sizes = new Random(most);
    Source source =
        Source.of(
            "in",
            new ByteArrayInputStream(bytes) {
              @Override
              public synchronized int read(byte[] buffer, int offset, int length) {
                return super.read(buffer, offset, Math.min(length, 1 + sizes.nextInt(most)));
              }
            });
    try {
      Reading reading = Reading.of(format, source);
      return List.of(
          reading.keys, reading.rows.stream().map(row -> row.replace("\r", "")).toList());
    } catch (InputException e) {
      return e.getMessage();
    }
  }

  private final class SavedTable {
    final int width = 1 + random.nextInt(4);
    final int column = random.nextInt(width);
    final boolean byName = random.nextBoolean();
    final boolean isWhole = !byName && random.nextBoolean();
    final boolean hasHeader = byName || isWhole || random.nextBoolean();
    final boolean hasTheName = !byName || random.nextInt(8) > 0;
    final String separator = any(List.of(",", ";", "\t"));
    final boolean quotesAll = sometimes();
    final List<String> keys = new ArrayList<>();
    final List<String> rows = new ArrayList<>();
    final String text;
    final byte[] bytes;

    SavedTable() throws IOException {
      List<String> lines = new ArrayList<>();
      if (hasHeader && sometimes() && (byName || width > 1)) {
        lines.add("Report" + (random.nextBoolean() ? separator.repeat(width - 1) : ""));
        lines.addAll(random.nextBoolean() ? List.of(emptyRow()) : List.of());
      }
      if (hasHeader) {
        lines.add(
            row(
                IntStream.range(0, width)
                    .mapToObj(i -> i == column && hasTheName ? "EMAIL" : "c" + i)
                    .toList()));
      }
      for (int n = random.nextInt(12); n > 0; n--) {
        // The first row names the separator, so in it that has no rival; and it is no title.
        boolean plain = rows.isEmpty() && (!hasHeader || width == 1);
        List<String> cells =
            IntStream.range(0, width).mapToObj(i -> plain ? "p" : any(CELLS)).toList();
        lines.add(row(cells));
        if (!cells.stream().allMatch(String::isBlank)) {
          keys.add(
              isWhole
                  ? new String(Key.of(cells.toArray()), UTF_8)
                  : cells.get(column).isBlank() ? "" : cells.get(column));
          rows.add(row(cells));
        }
        lines.addAll(sometimes() ? List.of(emptyRow()) : List.of());
      }
      String lineEnd = any(List.of("\n", "\r\n", "\r"));
      text = String.join(lineEnd, lines) + (sometimes() ? "" : lineEnd);
      String charset = any(List.of("UTF-8", "UTF-8", "UTF-16LE"));
      bytes =
          ((charset.equals("UTF-8") && random.nextBoolean() ? "" : "\uFEFF") + text)
              .getBytes(charset);
    }

    private String emptyRow() {
      return random.nextBoolean() ? "" : separator.repeat(width - 1);
    }

    private String row(List<String> cells) {
      return cells.stream()
          .map(
              cell ->
                  quotesAll || cell.matches("(?s).*[\"\n" + separator + "].*")
                      ? '"' + cell.replace("\"", "\"\"") + '"'
                      : cell)
          .collect(joining(separator));
    }

    InputFormat.Builder format() {
      return (isWhole
              ? Reading.lines()
              : Reading.columns(byName ? "email" : Integer.toString(column + 1)))
          .header(hasHeader && !byName)
          .keepRowsWithoutKey(true);
    }
  }
}
