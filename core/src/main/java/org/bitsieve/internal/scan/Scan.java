package org.bitsieve.internal.scan;

import static java.util.stream.Collectors.joining;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a column's keys a page at a time, each in a short transaction of its own. */
public final class Scan {
  /*
   * Pages follow the order of the keys, so a key that is there all the time is found, however its
   * row moves. Any other order would miss a row that an update moves to a page already read. So a
   * column with no index is read in one query.
   */

  private static final long PAGE_NANOS = TimeUnit.MILLISECONDS.toNanos(40);
  private static final long PAGE_BYTES = 1 << 22;
  private static final long MIN_ROWS = 100;
  private static final long MAX_ROWS = 50_000;

  private final KeyColumns columns;
  private final String conditions;
  private final boolean uncommitted;
  private final Consumer<Object> sink;
  private final List<Object> page = new ArrayList<>();
  private @Nullable Object last;
  private String firstVersion = "";
  private long limit = 1000;

  private Scan(KeyColumns columns, String conditions, boolean uncommitted, Consumer<Object> sink) {
    this.columns = columns;
    this.uncommitted = uncommitted;
    this.conditions = conditions;
    this.sink = sink;
  }

  /**
   * Gives every key that was committed before the call and meets some conditions, or fails. Each of
   * those starts with AND.
   */
  public static void run(KeyColumns columns, String conditions, Consumer<Object> sink)
      throws SQLException {
    run(columns, conditions, /* uncommitted= */ false, sink);
  }

  static void run(KeyColumns columns, String conditions, boolean uncommitted, Consumer<Object> sink)
      throws SQLException {
    Scan scan = new Scan(columns, conditions, uncommitted, sink);
    for (boolean more = true; more; ) {
      more = columns.inTurn(scan::readPage);
      scan.page.forEach(sink);
    }
  }

  private String select(String where) {
    return "SELECT " + columns.names() + " FROM " + columns.table + " WHERE " + where;
  }

  /** Tells whether more pages may follow. */
  private boolean readPage(Session session) throws SQLException {
    page.clear();
    boolean isFirst = last == null;
    String version = columns.beginPage(session, isFirst, uncommitted);
    firstVersion = isFirst ? version : firstVersion;
    if (!version.equals(firstVersion)) {
      throw new SQLException(columns + " or its server changed during the scan");
    }
    String after =
        columns.all.stream().map(each -> each.quoted() + " IS NOT NULL").collect(joining(" AND "))
            + (last == null ? "" : " AND " + columns.compare(true, parts(last)));
    // With the condition in it, a page could take any time to fill.
    String query = select(after) + " ORDER BY " + columns.names() + " LIMIT " + limit;
    if (!columns.usesIndex(session, query, isFirst)) {
      // Rows that fail the conditions come too, with no key, so that the stream never goes quiet.
      String keys =
          columns.all.stream()
              .map(Column::quoted)
              .map(
                  name ->
                      conditions.isEmpty()
                          ? name
                          : "CASE WHEN true" + conditions + " THEN " + name + " END")
              .collect(joining(", "));
      columns.stream(session, "SELECT " + keys + " FROM " + columns.table, sink);
      return false;
    }
    long start = System.nanoTime();
    collect(session, query);
    if (page.isEmpty()) {
      return false;
    }
    boolean isFull = page.size() == limit;
    long bytes = 1;
    for (Object key : page) {
      for (Object part : parts(key)) {
        bytes += part instanceof byte[] raw ? raw.length : part.toString().length();
      }
    }
    Object end = page.get(page.size() - 1);
    if (!conditions.isEmpty()) {
      page.clear();
      String upTo = " AND " + columns.compare(false, parts(end));
      collect(session, select(after + upTo + conditions) + " LIMIT " + Long.MAX_VALUE);
    }
    last = end;
    long inTime = limit * PAGE_NANOS / (1 + System.nanoTime() - start);
    long fitting = Math.min(Math.min(inTime, limit * PAGE_BYTES / bytes), 2 * limit);
    limit = Math.max(MIN_ROWS, Math.min(MAX_ROWS, fitting));
    return isFull;
  }

  private void collect(Session session, String query) throws SQLException {
    try (Statement statement = session.statement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        columns.takeKey(rows, page::add);
      }
    }
  }

  private static List<?> parts(Object key) {
    return key instanceof List<?> several ? several : List.of(key);
  }
}
