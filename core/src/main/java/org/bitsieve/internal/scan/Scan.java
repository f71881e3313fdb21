package org.bitsieve.internal.scan;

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

  private final KeyColumn column;
  private final String conditions;
  private final boolean uncommitted;
  private final Consumer<Object> sink;
  private final List<Object> page = new ArrayList<>();
  private @Nullable Object last;
  private String firstVersion = "";
  private long limit = 1000;

  private Scan(KeyColumn column, String conditions, boolean uncommitted, Consumer<Object> sink) {
    this.column = column;
    this.uncommitted = uncommitted;
    this.conditions = conditions;
    this.sink = sink;
  }

  /**
   * Gives every key that was committed before the call and meets some conditions, or fails. Each of
   * those starts with AND.
   */
  public static void run(KeyColumn column, String conditions, Consumer<Object> sink)
      throws SQLException {
    run(column, conditions, /* uncommitted= */ false, sink);
  }

  static void run(KeyColumn column, String conditions, boolean uncommitted, Consumer<Object> sink)
      throws SQLException {
    Scan scan = new Scan(column, conditions, uncommitted, sink);
    for (boolean more = true; more; ) {
      more = column.inTurn(scan::readPage);
      scan.page.forEach(sink);
    }
  }

  private String select(String where) {
    return "SELECT " + column.name + " FROM " + column.table + " WHERE " + where;
  }

  /** Tells whether more pages may follow. */
  private boolean readPage(Session session) throws SQLException {
    page.clear();
    boolean isFirst = last == null;
    String version = column.beginPage(session, isFirst, uncommitted);
    firstVersion = isFirst ? version : firstVersion;
    if (!version.equals(firstVersion)) {
      throw new SQLException(column + " or its server changed during the scan");
    }
    String after = column.name + (last == null ? " IS NOT NULL" : " > " + column.literal(last));
    // With the condition in it, a page could take any time to fill.
    String query = select(after) + " ORDER BY 1 LIMIT " + limit;
    if (!column.usesIndex(session, query, isFirst)) {
      String key =
          conditions.isEmpty()
              ? column.name
              : "CASE WHEN true" + conditions + " THEN " + column.name + " END";
      column.stream(session, "SELECT " + key + " FROM " + column.table, sink);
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
      bytes += key instanceof byte[] raw ? raw.length : key.toString().length();
    }
    Object end = page.get(page.size() - 1);
    if (!conditions.isEmpty()) {
      page.clear();
      String upTo = " AND " + column.name + " <= " + column.literal(end);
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
        column.takeKey(rows, page::add);
      }
    }
  }
}
