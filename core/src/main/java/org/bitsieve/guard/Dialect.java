package org.bitsieve.guard;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@link JdbcKeys} does differently on each database. Connections are in a transaction. */
interface Dialect {
  /** Reads all the keys, on the connection that the dialect was given. */
  interface Scan {
    void run() throws SQLException;
  }

  static Dialect of(Connection connection) throws SQLException {
    String product = connection.getMetaData().getDatabaseProductName();
    return switch (product) {
      case "PostgreSQL" -> new PostgresDialect();
      case "MariaDB", "MySQL" -> new MySqlDialect();
      default ->
          throw new IllegalArgumentException(
              "JdbcKeys can prove a scan complete only on PostgreSQL, MariaDB and MySQL, not on "
                  + product
                  + "; write a KeySource for it");
    };
  }

  /** Returns the result of a query that gives every committed row, or fails. */
  ResultSet selectAll(Statement statement, KeyColumn column, String query) throws SQLException;

  /** Implements {@link KeySource#forEachUncommitted}. */
  void coverOpenTransactions(Connection connection, KeyColumn column, Scan scan)
      throws SQLException, InterruptedException;

  /**
   * Returns a query that takes a JSON array of texts. For each it gives its position, from 1, and
   * its rank by the column's collation.
   */
  String rankQuery(Connection connection, KeyColumn column) throws SQLException;

  /** Returns the column's change log, installed or not; or null if this database can have none. */
  @Nullable ChangeLog changeLog(Connection connection, KeyColumn column) throws SQLException;

  /** Tells whether the number 42 finds texts such as "042" and "42abc". */
  boolean comparesTextAsNumber();

  /** Returns the values in one column of a query's result. */
  static List<String> texts(Statement statement, String query, int column) throws SQLException {
    List<String> texts = new ArrayList<>();
    try (ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        texts.add(rows.getString(column));
      }
    }
    return texts;
  }

  static SQLException replica(KeyColumn column) {
    return new SQLException(
        column + " is read from a replica, which may lack committed rows; connect to the primary");
  }
}
