package org.bitsieve.input;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lays out a table whose columns are named: the header is the first row that holds the names. */
final class HeaderSearch {
  private static final int MAX_LINES = 100;

  private final TableTop top;
  private final List<Column> columns;
  private final List<Dialect> dialects;

  private record Match(Row row, Dialect dialect) {}

  /** Searches with the {@code given} dialect, or with the usual ones if it is null. */
  HeaderSearch(TableTop top, List<Column> columns, @Nullable Dialect given) {
    this.top = top;
    this.columns = columns;
    this.dialects =
        given != null
            ? List.of(given)
            : List.of(Dialect.ONE_COLUMN, Dialect.TAB, Dialect.SEMICOLON, Dialect.COMMA);
  }

  TableLayout find(int firstLine) throws IOException {
    List<Integer> seen = new ArrayList<>();
    int line = firstLine;
    while (line >= 0) {
      Match match = match(line);
      if (match != null) {
        return layOut(match.row.usedWidth > 1 ? match : belowTitle(match));
      }
      seen.add(line);
      line = seen.size() < MAX_LINES ? top.nextLine(top.afterLine(line), true) : -1;
    }
    throw notFound(seen);
  }

  /** A name alone on its line may be a title, with the real header next. */
  private Match belowTitle(Match alone) throws IOException {
    int next = top.nextLine(alone.row.next, true);
    Match below = next < 0 ? null : match(next);
    return below != null && below.row.usedWidth > 1 ? below : alone;
  }

  /** Below the first line, a name alone may just be one of a list's keys. */
  boolean isHeader(int line, boolean first) throws IOException {
    Match match = match(line);
    return match != null && (first || match.row.width > 1);
  }

  /** Returns the widest reading of the line that holds every name. */
  private @Nullable Match match(int line) throws IOException {
    Match best = null;
    for (Dialect candidate : dialects) {
      Dialect dialect = top.fit(candidate, line);
      Row row = top.row(line, dialect);
      if (row != null
          && missing(row.names()).isEmpty()
          && (best == null || row.width > best.row.width)) {
        best = new Match(row, dialect);
      }
    }
    return best;
  }

  private List<Column> missing(List<String> names) {
    List<Column> missing = new ArrayList<>();
    for (Column column : columns) {
      if (column.isNamed() && places(column, names).isEmpty()) {
        missing.add(column);
      }
    }
    return missing;
  }

  /** Returns where the name stands: with the same letter case if it does so anywhere. */
  private static List<Integer> places(Column column, List<String> names) {
    boolean exact = names.contains(column.text());
    List<Integer> places = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      if (exact
          ? names.get(i).equals(column.text())
          : names.get(i).equalsIgnoreCase(column.text())) {
        places.add(i);
      }
    }
    return places;
  }

  private TableLayout layOut(Match match) throws InputException {
    List<Integer> keyCells = new ArrayList<>();
    for (Column column : columns) {
      List<Integer> places =
          column.isNamed() ? places(column, match.row.names()) : List.of(column.index());
      if (places.size() > 1) {
        throw top.error(
            match.row.from,
            "columns "
                + (places.get(0) + 1)
                + " and "
                + (places.get(1) + 1)
                + " are both named \""
                + column.text()
                + "\"; choose one with --header --column N");
      }
      keyCells.add(places.get(0));
    }
    Header header = top.takeHeader(match.row, match.dialect);
    return new TableLayout(match.dialect, keyCells, match.row.width, header, false);
  }

  /**
   * Shows the likeliest header: the first row with the most of the names, then with several cells.
   */
  private InputException notFound(List<Integer> lines) throws IOException {
    int bestLine = lines.get(0);
    List<Column> bestMissing = missing(List.of());
    boolean bestIsWide = false;
    for (int line : lines) {
      for (Dialect dialect : dialects) {
        Row row = top.row(line, top.fit(dialect, line));
        if (row == null) {
          continue;
        }
        List<Column> missing = missing(row.names());
        if (missing.size() < bestMissing.size()
            || (missing.size() == bestMissing.size() && row.usedWidth > 1 && !bestIsWide)) {
          bestLine = line;
          bestMissing = missing;
          bestIsWide = row.usedWidth > 1;
        }
      }
    }
    top.requireText(bestLine, top.lineEnd(bestLine));
    return top.error(
        bestLine,
        "no column is named \""
            + bestMissing.get(0).text()
            + "\" in "
            + top.quote(bestLine)
            + " or the rows near it; "
            + (top.mayBeList()
                ? "give --other-column for this file, 0 for whole lines"
                : "check --column and --delimiter, or give the column's number"));
  }
}
