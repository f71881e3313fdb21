package org.bitsieve.internal.scan;

import static java.util.stream.Collectors.joining;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.Collections;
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
 * A column of keys. Its table is looked up once, so no connection's settings can make it another.
 * Each database has a subclass, which knows how to miss none of the keys.
 */
public abstract class KeyColumn {
  static final int FETCH_ROWS = 10_000;

  private static final long FIRST_PAUSE = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long MAX_PAUSE = TimeUnit.SECONDS.toNanos(4);

  /** The scans of a data source take turns, and so use one of its connections. */
  private static final Map<DataSource, Lock> TURNS =
      Collections.synchronizedMap(new WeakHashMap<>());

  public final DataSource database;

  /** The queries that have been sent for this column. */
  public final LongAdder queries = new LongAdder();

  // Both are quoted for SQL, and the table has its schema.
  public final String table;
  public final String name;

  /** One of {@link Types}. */
  final int type;

  final int precision;

  /** A query of this column that gives no row. */
  final String selectNone;

  KeyColumn(DataSource database, Session session, String table, String name) throws SQLException {
    this.database = database;
    this.table = table;
    this.name = name;
    selectNone = "SELECT " + name + " FROM " + table + " LIMIT 0";
    try (Statement statement = session.statement();
        ResultSet empty = statement.executeQuery(selectNone)) {
      ResultSetMetaData about = empty.getMetaData();
      type = about.getColumnType(1);
      precision = about.getPrecision(1);
    }
  }

  public static KeyColumn of(DataSource database, Session session, String table, String name)
      throws SQLException {
    String product = session.connection.getMetaData().getDatabaseProductName();
    return switch (product) {
      case "PostgreSQL" -> PostgresColumn.find(database, session, table, name);
      case "MariaDB", "MySQL" -> MySqlColumn.find(database, session, table, name);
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

  /** Returns a key that a scan gave, as SQL. */
  abstract String literal(Object key);

  /** Gives a query's keys as they arrive, without the nulls. */
  abstract void stream(Session session, String query, Consumer<Object> sink) throws SQLException;

  /** Returns the database's name for the column's type, without its size. */
  abstract String typeName();

  /** Tells whether {@link KeyForms} knows all the spellings by which this type finds a value. */
  abstract boolean hasKnownSpellings();

  /**
   * Returns a query that takes a JSON array of texts. For each it gives its position, from 1, and
   * its rank by the column's collation.
   */
  abstract String rankQuery(Session session) throws SQLException;

  /** Tells whether the number 42 finds texts such as "042" and "42abc". */
  abstract boolean comparesTextAsNumber();

  final void takeKey(ResultSet row, Consumer<Object> sink) throws SQLException {
    Object key = isBinary() ? row.getBytes(1) : row.getString(1);
    if (key != null) {
      sink.accept(key);
    }
  }

  public final boolean isBinary() {
    return type == Types.BINARY || type == Types.VARBINARY || type == Types.LONGVARBINARY;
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
    return table + "." + name;
  }
}
