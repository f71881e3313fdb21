package org.bitsieve.internal.scan;

import static java.util.stream.Collectors.joining;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.sql.DataSource;

/**
 * The columns of a key. Their table is looked up once, so no connection's settings can make it
 * another. Each database has a subclass, which knows how to miss none of the keys.
 */
public abstract class KeyColumns {
  static final int FETCH_ROWS = 10_000;

  private static final long FIRST_PAUSE = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long MAX_PAUSE = TimeUnit.SECONDS.toNanos(4);

  /** The scans of a data source take turns, and so use one of its connections. */
  private static final Map<DataSource, Lock> TURNS =
      Collections.synchronizedMap(new WeakHashMap<>());

  public final DataSource database;

  /** The queries that have been sent for these columns. */
  public final LongAdder queries = new LongAdder();

  /** It is quoted for SQL, and has its schema. */
  public final String table;

  public final List<Column> all;

  /** A query of these columns that gives no row. */
  final String selectNone;

  KeyColumns(DataSource database, String table, List<Column> all) {
    this.database = database;
    this.table = table;
    this.all = all;
    selectNone = selectNone(names(), table);
  }

  static String selectNone(String columns, String table) {
    return "SELECT " + columns + " FROM " + table + " LIMIT 0";
  }

  final String names() {
    return all.stream().map(Column::quoted).collect(joining(", "));
  }

  public static KeyColumns of(
      DataSource database, Session session, String table, List<String> names) throws SQLException {
    String product = session.connection.getMetaData().getDatabaseProductName();
    return switch (product) {
      case "PostgreSQL" -> PostgresColumns.find(database, session, table, names);
      case "MariaDB", "MySQL" -> MySqlColumns.find(database, session, table, names);
      default ->
          throw new IllegalArgumentException(
              "JdbcKeys can prove a scan complete only on PostgreSQL, MariaDB and MySQL, not on "
                  + product
                  + "; write a KeySource for it");
    };
  }

  public final Session borrow() throws SQLException {
    return new Session(database, queries);
  }

  /** Some queries in one transaction. */
  interface Work<T> {
    T run(Session session) throws SQLException;
  }

  /**
   * Runs work that locks the table, and again for as long as it cannot get a lock. Were it to wait
   * with one lock for another, a migration could be the victim of a deadlock.
   */
  final <T> T inTurn(Work<T> work) throws SQLException {
    Lock turn = TURNS.computeIfAbsent(database, source -> new ReentrantLock(true));
    for (long pause = FIRST_PAUSE; ; pause = Math.min(MAX_PAUSE, 2 * pause)) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException("the scan was interrupted");
      }
      turn.lock();
      try (Session session = borrow()) {
        return work.run(session);
      } catch (SQLException e) {
        if (!isLockTimeout(e)) {
          throw e;
        }
      } finally {
        turn.unlock();
      }
      LockSupport.parkNanos(pause);
    }
  }

  public boolean isLockTimeout(SQLException failure) {
    return false;
  }

  /** Names the database, so that it differs from any other that has such a table. */
  public abstract String databaseName();

  /** Returns about how many rows the table has, from the database's statistics; or 0. */
  public abstract long estimate() throws SQLException;

  /** Gives the keys that open transactions have written, or waits until those have ended. */
  public abstract void scanUncommitted(String conditions, Consumer<Object> sink)
      throws SQLException, InterruptedException;

  /**
   * Begins the transaction of a scan's page, and fails if that could miss rows. Returns a text that
   * changes when the keys may have another order, or another server gives them.
   */
  abstract String beginPage(Session session, boolean isFirst, boolean uncommitted)
      throws SQLException;

  /** Tells whether an index gives a page's rows in their order, from where it starts. */
  abstract boolean usesIndex(Session session, String page, boolean isFirst) throws SQLException;

  /** Returns the condition that a row's key comes after one that a scan gave, or does not. */
  abstract String compare(boolean after, List<?> parts);

  /** Gives a query's keys as they arrive, without the nulls. */
  abstract void stream(Session session, String query, Consumer<Object> sink) throws SQLException;

  /** Tells whether {@link KeyForms} knows all the spellings by which a column finds a value. */
  abstract boolean hasKnownSpellings(Column column);

  /**
   * Returns a query that takes a JSON array of texts. For each it gives its position, from 1, and
   * its rank by the column's collation.
   */
  abstract String rankQuery(Session session, Column column) throws SQLException;

  /** Tells whether the number 42 finds texts such as "042" and "42abc". */
  abstract boolean comparesTextAsNumber();

  /** A key of several columns is a list. A row with a null in its key has none. */
  final void takeKey(ResultSet row, Consumer<Object> sink) throws SQLException {
    Object[] parts = new Object[all.size()];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = all.get(i).isBinary() ? row.getBytes(i + 1) : row.getString(i + 1);
      if (parts[i] == null) {
        return;
      }
    }
    sink.accept(parts.length == 1 ? parts[0] : List.of(parts));
  }

  public final SQLException replicaError() {
    return new SQLException(
        this + " is read from a replica, which may lack committed rows; connect to the primary");
  }

  public static String quote(String name, String mark) {
    return mark + name.replace(mark, mark + mark) + mark;
  }

  /** Quotes each part of a name such as {@code schema.table}. */
  static String quoteParts(String name, String mark) {
    return Stream.of(name.split("\\.", -1)).map(part -> quote(part, mark)).collect(joining("."));
  }

  @Override
  public String toString() {
    return table + "." + (all.size() == 1 ? names() : "(" + names() + ")");
  }
}
