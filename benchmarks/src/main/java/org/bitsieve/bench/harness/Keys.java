package org.bitsieve.bench.harness;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;
import org.bitsieve.internal.base.Mix;

/** Generated keys. Each has a number, from which it can be made again. */
public final class Keys {
  /** What a filter is given. */
  public enum Type {
    LONGS,
    URLS,
    UUIDS
  }

  private static final String[] SECTIONS = {"news", "p", "wiki", "shop/item", "blog", "u"};

  private Keys() {}

  public static long id(long number) {
    return Mix.draw(20260101, number);
  }

  /** Returns a URL of about 52 bytes. */
  public static String url(long number) {
    long random = id(number) >>> 1;
    return "https://www.site"
        + random % 50_000
        + ".example/"
        + SECTIONS[(int) (random % 6)]
        + "/"
        + Long.toString(random >>> 33, 36)
        + "?id="
        + number;
  }

  /** Returns a file of URLs drawn at random, about 60% of them distinct. */
  public static Path urlFile(long lines) throws IOException {
    return file("urls-" + lines + ".txt", lines, draws(lines));
  }

  private static LongUnaryOperator draws(long lines) {
    SplittableRandom random = new SplittableRandom(1);
    return line -> random.nextLong((long) (0.885 * lines));
  }

  /** Tells whether a file is exactly the first occurrences in the URL file of this many lines. */
  public static boolean areFirstOccurrences(Path file, long lines) throws IOException {
    LongUnaryOperator draws = draws(lines);
    BitSet seen = new BitSet();
    try (BufferedReader in = Files.newBufferedReader(file)) {
      for (long line = 0; line < lines; line++) {
        int number = Math.toIntExact(draws.applyAsLong(line));
        if (!seen.get(number) && !url(number).equals(in.readLine())) {
          return false;
        }
        seen.set(number);
      }
      return in.readLine() == null;
    }
  }

  /** Returns a file of the URLs with the given numbers, writing it if this is its first use. */
  public static Path file(String name, long lines, LongUnaryOperator numberOfLine)
      throws IOException {
    return lines(name, lines, line -> url(numberOfLine.applyAsLong(line)));
  }

  /** Returns a file of the given lines, writing it if this is its first use. */
  public static Path lines(String name, long lines, LongFunction<String> text) throws IOException {
    Path file = Harness.DIR.resolve(name);
    if (!Files.exists(file)) {
      Path partial = Harness.DIR.resolve(name + ".partial");
      try (BufferedWriter out = Files.newBufferedWriter(partial)) {
        for (long line = 0; line < lines; line++) {
          out.append(text.apply(line)).append('\n');
        }
      }
      Files.move(partial, file);
    }
    return file;
  }
}
