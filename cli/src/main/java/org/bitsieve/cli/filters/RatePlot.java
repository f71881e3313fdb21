package org.bitsieve.cli.filters;

import java.util.List;
import java.util.Map;
import org.bitsieve.Advisor.Point;
import org.bitsieve.cli.console.Text;

/** Draws each kind's error rate against the keys added, as SVG. No text in it comes from a user. */
final class RatePlot {
  private static final String[] COLOURS = {
    "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#000000", "#56B4E9", "#8C7A00"
  };
  private static final int LEFT = 80;
  private static final int RIGHT = 640;
  private static final int TOP = 50;
  private static final int BOTTOM = 390;

  private final StringBuilder svg = new StringBuilder();
  private final double mostKeys;
  private final int topDecade;
  private final int decades;

  private RatePlot(long capacity, List<Double> highestRates) {
    mostKeys = 3.0 * capacity;
    topDecade =
        (int) Math.ceil(Math.log10(highestRates.stream().max(Double::compare).orElse(0.01)));
    decades =
        2
            + topDecade
            - (int) Math.floor(Math.log10(highestRates.stream().min(Double::compare).orElse(0.01)));
  }

  static String svg(long capacity, Map<String, List<Point>> curves) {
    RatePlot plot =
        new RatePlot(
            capacity,
            curves.values().stream().map(curve -> curve.get(curve.size() - 1).rate()).toList());
    plot.svg
        .append(
            "<svg xmlns='http://www.w3.org/2000/svg' width='780' height='470' font-family='sans-serif' font-size='13'>\n")
        .append("<rect width='780' height='470' fill='white'/>\n");
    plot.text(
        LEFT,
        28,
        "start",
        Text.format("False-positive rate of filters planned for %,d keys", capacity));
    plot.axes();
    int index = 0;
    for (Map.Entry<String, List<Point>> curve : curves.entrySet()) {
      plot.curve(curve.getKey(), curve.getValue(), index++);
    }
    return plot.svg.append("</svg>\n").toString();
  }

  private void axes() {
    for (int decade = topDecade - decades; decade <= topDecade; decade++) {
      double y = y(Math.pow(10, decade));
      line(LEFT, y, RIGHT, y, "#ddd", 1);
      text(LEFT - 8, y + 4, "end", Text.rate(Math.pow(10, decade)));
    }
    for (int third = 0; third <= 3; third++) {
      double x = x(mostKeys * third / 3);
      line(x, TOP, x, BOTTOM, "#ddd", 1);
      text(x, BOTTOM + 20, "middle", Text.format("%,.0f", mostKeys * third / 3));
    }
    text(
        (LEFT + RIGHT) / 2.0,
        BOTTOM + 45,
        "middle",
        "keys added; a dot marks where a filter takes no more");
  }

  private void curve(String kind, List<Point> points, int index) {
    String colour = COLOURS[index % COLOURS.length];
    svg.append("<polyline fill='none' stroke-width='2' stroke='")
        .append(colour)
        .append("' points='");
    for (int i = 0; i < points.size(); i++) {
      // Of the points below the axis, only the last is drawn.
      if (i + 1 == points.size() || y(points.get(i + 1).rate()) < BOTTOM) {
        svg.append(
            Text.format("%.1f,%.1f ", x((double) points.get(i).keys()), y(points.get(i).rate())));
      }
    }
    svg.append("'/>\n");
    Point last = points.get(points.size() - 1);
    if (last.keys() < 0.99 * mostKeys) {
      svg.append(
          Text.format(
              "<circle cx='%.1f' cy='%.1f' r='4' fill='%s'/>\n",
              x((double) last.keys()), y(last.rate()), colour));
    }
    int y = TOP + 10 + 22 * index;
    line(RIGHT + 16, y, RIGHT + 40, y, colour, 3);
    text(RIGHT + 46, y + 4, "start", kind);
  }

  private double x(double keys) {
    return LEFT + (RIGHT - LEFT) * Math.min(1, keys / mostKeys);
  }

  private double y(double rate) {
    return TOP + (BOTTOM - TOP) * Math.min(1, (topDecade - Math.log10(rate)) / decades);
  }

  private void line(double x1, double y1, double x2, double y2, String colour, int width) {
    svg.append(
        Text.format(
            "<path d='M%.1f %.1fL%.1f %.1f' stroke='%s' stroke-width='%d'/>\n",
            x1, y1, x2, y2, colour, width));
  }

  private void text(double x, double y, String anchor, String text) {
    svg.append(
        Text.format("<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>\n", x, y, anchor, text));
  }
}
