package org.bitsieve.input;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lays out a table whose columns are numbered, from the shape of its first rows. */
final class TableSurvey {
  private static final int SAMPLE_ROWS = 50;

  private final TableTop top;
  private final InputFormat format;
  private final @Nullable Dialect given;

  /** Surveys with the {@code given} dialect, or with the usual ones if it is null. */
  TableSurvey(TableTop top, InputFormat format, @Nullable Dialect given) {
    this.top = top;
    this.format = format;
    this.given = given;
  }

  TableLayout find(int firstLine) throws IOException {
    List<Integer> keyCells = new ArrayList<>();
    for (Column column : format.columns) {
      keyCells.add(column.index());
    }
    // A slow pipe is waited for only while its rows leave the layout open.
    int awaited = format.header ? 2 : 1;
    List<Sample> best = bestSamples(firstLine, awaited);
    boolean titlesOnly = format.header && Collections.max(keyCells) > 0;
    while (awaited < SAMPLE_ROWS && (best.size() > 1 || (titlesOnly && !best.get(0).isWide()))) {
      best = bestSamples(firstLine, ++awaited);
    }
    if (best.size() > 1) {
      throw top.error(
          firstLine,
          "both "
              + best.get(0).dialect
              + " and "
              + best.get(1).dialect
              + " could part the columns of "
              + top.quote(firstLine)
              + "; choose one with --delimiter");
    }
    Sample sample = best.get(0);
    int line =
        sample.rows.isEmpty()
            ? firstLine
            : sample.rows.get(format.header ? sample.header() : 0).line;
    Dialect dialect = top.fit(sample.dialect, line);
    Row first = top.row(line, dialect);
    // A malformed first row is left for the parser to report.
    Header header =
        format.header && first != null && first.usedWidth > 0
            ? top.takeHeader(first, dialect)
            : null;
    return new TableLayout(
        dialect, keyCells, first == null ? 0 : first.width, header, dialect.isOneColumn());
  }

  /** Returns the readings that give the most rows of one width: one, or two that tie. */
  private List<Sample> bestSamples(int firstLine, int awaited) throws IOException {
    if (given != null) {
      return List.of(sample(given, firstLine, awaited));
    }
    List<Sample> best = new ArrayList<>();
    int bestScore = 0;
    for (Dialect dialect : Dialect.USUAL) {
      Sample sample = sample(dialect, firstLine, awaited);
      int score = sample.isWide() ? sample.count(sample.usualWidth()) : 0;
      if (score > bestScore) {
        best.clear();
        best.add(sample);
        bestScore = score;
      } else if (score > 0
          && score == bestScore
          && !best.get(0).dialect.hasSeparatorOf(Dialect.TAB)) {
        // Tabs win a tie: commas are common in tab-separated text, but not the other way round.
        best.add(sample);
      }
    }
    return best.isEmpty() ? List.of(sample(Dialect.ONE_COLUMN, firstLine, awaited)) : best;
  }

  /** Reads the rows that have arrived, waiting for {@code awaited} of them. */
  private Sample sample(Dialect dialect, int firstLine, int awaited) throws IOException {
    List<Shape> rows = new ArrayList<>();
    int previousEnd = firstLine;
    int line = firstLine;
    while (line >= 0) {
      Row row = top.row(line, top.fit(dialect, line));
      int next = row == null ? top.afterLine(line) : row.next;
      if (row == null || row.usedWidth > 0) {
        boolean afterGap = line > previousEnd;
        rows.add(
            row == null
                ? new Shape(line, 0, 0, afterGap)
                : new Shape(line, row.width, row.usedWidth, afterGap));
        previousEnd = next;
      }
      line = rows.size() < SAMPLE_ROWS ? top.nextLine(next, rows.size() < awaited) : -1;
    }
    return new Sample(dialect, rows);
  }

  /** A row that is not blank; its widths are 0 if it is malformed. */
  private record Shape(int line, int width, int usedWidth, boolean afterGap) {}

  private record Sample(Dialect dialect, List<Shape> rows) {
    /** Tells whether the separator parts at least half of the rows. */
    boolean isWide() {
      return 2 * (count(0) + count(1)) <= rows.size() && usualWidth() > 1;
    }

    int count(int width) {
      int count = 0;
      for (Shape row : rows) {
        count += row.width == width ? 1 : 0;
      }
      return count;
    }

    /** Returns the commonest width over 1, the later of two as common; or 1. */
    int usualWidth() {
      int usual = 1;
      for (Shape row : rows) {
        if (row.width > 1 && (usual == 1 || count(row.width) >= count(usual))) {
          usual = row.width;
        }
      }
      return usual;
    }

    /**
     * Returns the header's index. Passed over are titles, which fill the first cell only, and notes
     * that are narrower than the table and set off from it by a blank line.
     */
    int header() {
      int usual = usualWidth();
      int full = 0;
      while (full < rows.size() && (rows.get(full).width < usual || rows.get(full).usedWidth < 2)) {
        full++;
      }
      if (!isWide() || full == rows.size()) {
        return 0;
      }
      int header = full;
      for (int i = full; i > 0 && !rows.get(i).afterGap; i--) {
        if (rows.get(i - 1).usedWidth > 1) {
          header = i - 1;
        }
      }
      return header;
    }
  }
}
