package org.bitsieve.cli.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvReader;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bitsieve.cli.console.Text;
import org.bitsieve.cli.options.InputOptions;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.Key;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.key.KeyShape;
import org.jspecify.annotations.Nullable;

/** Keeps a file's keys from being compared with keys of other columns. */
public final class Shapes {
  private Shapes() {}

  /** Refuses each input whose keys have another number of parts than those of a file. */
  public static void require(String file, KeyHasher stored, Inputs source, InputOptions input) {
    KeyShape shape = stored.shape();
    if (shape != null) {
      source.checkEachFile(
          layout ->
              require(file, new KeyShape(shape.parts()), layout.source, input.shapeOf(layout)));
      refuseWholeLines(file, shape, source, input);
    }
  }

  /**
   * A plain list may be compared with a state of one column, but the lines of a table or of JSON
   * may not.
   */
  public static void refuseWholeLines(
      String file, KeyShape stored, Inputs source, InputOptions input) {
    if (stored.columns().size() != 1 || input.takesFields()) {
      return;
    }
    String name = stored.columns().get(0);
    source.checkFirstKeys(
        (layout, line) -> {
          String[] words = new String(line, UTF_8).split("[,;|\\t\"]", -1);
          boolean hasColumn =
              name.matches("column \\d+")
                  ? words.length > 1
                  : Stream.of(words)
                      .anyMatch(word -> word.strip().equalsIgnoreCase(name.replaceAll(".*/", "")));
          if (hasColumn && layout.stored == null) {
            throw new IllegalArgumentException(
                "the keys of %s have %s, but %s would be read as whole lines, such as %s; give --column or --json-field"
                    .formatted(file, stored, layout.source, Text.key(line)));
          }
        });
  }

  public static void require(
      String file, @Nullable KeyShape stored, String source, @Nullable KeyShape asked) {
    if (stored == null || asked == null || stored.fits(asked)) {
      return;
    }
    String remedy =
        stored.parts() == asked.parts()
            ? "give those columns in that order, or name another file"
            : stored.parts() == 1
                ? "give one --column, or --any to take each as a key"
                : "give --column once for each part";
    throw new IllegalArgumentException(
        "the keys of %s have %s, but those of %s have %s; %s"
            .formatted(file, stored, source, asked, remedy));
  }

  /**
   * Records the shape of the inputs' keys for a new file, and refuses inputs that differ in it.
   *
   * @param hasher one with notes of its own
   */
  public static void record(
      KeyHasher hasher, Inputs source, InputOptions input, boolean withNames) {
    String[] first = {""};
    if (!input.takesWholeRows()) {
      // In case that there is no row.
      hasher.notes().setShape(new KeyShape(input.keyParts()));
    }
    source.checkEachFile(
        layout -> {
          KeyShape shape = input.shapeOf(layout);
          if (first[0].isEmpty()) {
            first[0] = layout.source;
            hasher
                .notes()
                .setShape(shape == null || withNames ? shape : new KeyShape(shape.parts()));
          }
          require(first[0], hasher.shape(), layout.source, shape);
        });
  }

  /** Returns the keys of lines that are written as arguments are. */
  public static ByteSlices ofRows(ByteSlices lines, String file, KeyHasher stored) {
    KeyShape shape = stored.shape();
    return shape == null || shape.parts() == 1
        ? lines
        : ofArguments(
            IntStream.range(0, lines.size())
                .mapToObj(i -> new String(lines.copy(i), UTF_8))
                .toList(),
            file,
            stored);
  }

  /** Returns keys that were given as arguments. A compound one is a row of CSV. */
  public static ByteSlices ofArguments(List<String> keys, String file, KeyHasher stored) {
    KeyShape shape = stored.shape();
    if (shape == null || shape.parts() == 1) {
      return ByteSlices.of(keys);
    }
    ByteSlices all = new ByteSlices();
    for (String text : keys) {
      List<String> parts =
          CsvReader.builder().ofCsvRecord(text).stream()
              .flatMap(row -> row.getFields().stream())
              .toList();
      if (parts.size() != shape.parts()) {
        throw new IllegalArgumentException(
            "the keys of %s have %s, but \"%s\" has %d; give them with commas between them, as in CSV"
                .formatted(file, shape, text, parts.size()));
      }
      byte[] key = Key.of(parts.toArray());
      all.append(key, 0, key.length);
    }
    return all;
  }
}
