package org.bitsieve.bench;

import com.google.common.xml.XmlEscapers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Draws docs/speed.svg and docs/processes.svg from the tables of docs/benchmarks.md. */
final class Charts {
  private static final int WIDTH = 720;
  private static final int LABEL_WIDTH = 230;
  private static final int BAR_WIDTH = 410;
  private static final int ROW_HEIGHT = 24;

  /** A bar, whose figure is in a column of the first table with a row of this name. */
  private record Bar(String label, String row, int column, boolean ours) {}

  private final List<String> lines;
  private final StringBuilder body = new StringBuilder();
  private int y;

  private Charts(List<String> lines) {
    this.lines = lines;
  }

  static void draw() throws IOException {
    List<String> lines = Files.readAllLines(Path.of("docs/benchmarks.md"));
    new Charts(lines)
        .panel(
            "Query, nanoseconds per key (100 million longs at 1%; shorter is better)", filters(3))
        .panel("Add, nanoseconds per key", filters(1))
        .save("speed");
    new Charts(lines)
        .panel(
            "Build a filter of 20 million URLs, seconds",
            List.of(
                new Bar("bitsieve build", "`build`", 1, true),
                new Bar("Guava", "Guava loop", 1, false)))
        .panel(
            "Dedupe them, seconds",
            List.of(
                new Bar("bitsieve dedupe", "`dedupe`", 1, true),
                new Bar("bitsieve dedupe in 256 MiB", "`dedupe --memory 256m`", 1, true),
                new Bar("DuckDB", "DuckDB `DISTINCT`", 1, false),
                new Bar("sort -u in 256 MiB", "`sort -S 256M -u`", 1, false),
                new Bar("sort -u", "`sort -u`", 1, false),
                new Bar("awk", "`awk '!seen[$0]++'`", 1, false)))
        .save("processes");
  }

  private static List<Bar> filters(int column) {
    return List.of(
        new Bar("Bitsieve, in batches", "bloom", column, true),
        new Bar("Bitsieve, one at a time", "bloom-single", column, true),
        new Bar("FastFilter (not thread-safe)", "fastfilter", column, false),
        new Bar("DataSketches", "datasketches", column, false),
        new Bar("Spark", "spark", column, false),
        new Bar("Guava", "guava", column, false));
  }

  /** A cell may have a figure for Java 25 after this one. */
  private String figure(Bar bar) {
    String row =
        lines.stream()
            .filter(line -> line.startsWith("| " + bar.row + " |"))
            .findFirst()
            .orElseThrow();
    return row.split(" \\| ", -1)[bar.column].split("[; ]", -1)[0];
  }

  private double value(Bar bar) {
    return Double.parseDouble(figure(bar).replace(",", ""));
  }

  private Charts panel(String title, List<Bar> bars) {
    double longest = bars.stream().mapToDouble(this::value).max().orElseThrow();
    y += ROW_HEIGHT;
    text(12, "font-weight=\"bold\"", title);
    for (Bar bar : bars) {
      y += ROW_HEIGHT;
      int length = (int) Math.round(BAR_WIDTH * value(bar) / longest);
      text(LABEL_WIDTH - 8, "text-anchor=\"end\"", bar.label);
      body.append(
          String.format(
              Locale.ROOT,
              "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"17\" fill=\"%s\"/>\n",
              LABEL_WIDTH,
              y - 13,
              length,
              bar.ours ? "#1f6fb2" : "#a9b0b8"));
      text(LABEL_WIDTH + length + 6, "", figure(bar));
    }
    y += ROW_HEIGHT / 2;
    return this;
  }

  private void text(int x, String attributes, String text) {
    body.append(
        String.format(
            Locale.ROOT,
            "<text x=\"%d\" y=\"%d\" %s>%s</text>\n",
            x,
            y,
            attributes,
            XmlEscapers.xmlContentEscaper().escape(text)));
  }

  private void save(String name) throws IOException {
    Files.writeString(
        Path.of("docs", name + ".svg"),
        String.format(
            Locale.ROOT,
            """
            <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="14">
            <rect width="100%%" height="100%%" fill="white"/>
            %s</svg>
            """,
            WIDTH,
            y,
            body));
  }
}
