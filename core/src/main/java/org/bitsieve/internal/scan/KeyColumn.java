package org.bitsieve.internal.scan;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A column of keys. Each database has a subclass, which knows how to miss none of them. */
public abstract class KeyColumn {
  static final int FETCH_ROWS = 10_000;

  // Both are quoted for SQL.
  public final String table;
  public final String name;

  /** One of {@link Types}. */
  final int type;

  final String typeName;
  final int precision;

  /** A query of this column that gives no row. */
  final String selectNone;

  KeyColumn(Connection connection, String tableName, String columnName) throws SQLException {
    String mark = connection.getMetaData().getIdentifierQuoteString();
    table =
        Stream.of(tableName.split("\\.", -1)).map(part -> quote(part, mark)).collect(joining("."));
    name = quote(columnName, mark);
    selectNone = "SELECT " + name + " FROM " + table + " LIMIT 0";
    try (Statement statement = connection.createStatement();
        ResultSet empty = statement.executeQuery(selectNone)) {
      ResultSetMetaData about = empty.getMetaData();
      type = about.getColumnType(1);
      typeName = about.getColumnTypeName(1).toLowerCase(Locale.ROOT);
      precision = about.getPrecision(1);
    }
  }

  public static KeyColumn of(Connection connection, String table, String name) throws SQLException {
    String product = connection.getMetaData().getDatabaseProductName();
    return switch (product) {
      case "PostgreSQL" -> new PostgresColumn(connection, table, name);
      case "MariaDB", "MySQL" -> new MySqlColumn(connection, table, name);
      default ->
          throw new IllegalArgumentException(
              "JdbcKeys can prove a scan complete only on PostgreSQL, MariaDB and MySQL, not on "
                  + product
                  + "; write a KeySource for it");
    };
  }

  /** Gives every committed key that a query of this column selects, or fails. */
  public abstract void scan(Transaction transaction, String query, Consumer<Object> sink)
      throws SQLException;

  /** Gives the keys that open transactions have written, or waits until those have ended. */
  public abstract void scanUncommitted(Transaction transaction, String query, Consumer<Object> sink)
      throws SQLException, InterruptedException;

  /**
   * Returns a query that takes a JSON array of texts. For each it gives its position, from 1, and
   * its rank by the column's collation.
   */
  abstract String rankQuery(Transaction transaction) throws SQLException;

  /** Tells whether the number 42 finds texts such as "042" and "42abc". */
  abstract boolean comparesTextAsNumber();

  void stream(Transaction transaction, String query, int fetchSize, Consumer<Object> sink)
      throws SQLException {
    try (Statement statement = transaction.connection.createStatement()) {
      // A driver can be configured to cut every result short.
      statement.setMaxRows(0);
      statement.setFetchSize(fetchSize);
      try (ResultSet rows = statement.executeQuery(query)) {
        while (rows.next()) {
          sink.accept(isBinary() ? rows.getBytes(1) : rows.getString(1));
        }
      }
    }
  }

  public boolean isBinary() {
    return type == Types.BINARY || type == Types.VARBINARY || type == Types.LONGVARBINARY;
  }

  public SQLException replicaError() {
    return new SQLException(
        this + " is read from a replica, which may lack committed rows; connect to the primary");
  }

  public static String quote(String name, String mark) {
    return mark + name.replace(mark, mark + mark) + mark;
  }

  @Override
  public String toString() {
    return table + "." + name;
  }
}
