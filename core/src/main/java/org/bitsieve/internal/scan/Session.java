package org.bitsieve.internal.scan;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A borrowed connection, which goes back as it came. Its statements may change only what ends with
 * a transaction: behind a pooler, the next one may be another client's.
 */
public final class Session implements AutoCloseable {
  public final Connection connection;
  private final boolean autoCommit;
  private LongAdder queries;
  private @Nullable Integer formerTimeout;

  public Session(DataSource database, LongAdder queries) throws SQLException {
    this.queries = queries;
    connection = database.getConnection();
    try {
      autoCommit = connection.getAutoCommit();
      // This commits what a pool ran to set the connection up, which a rollback would undo.
      connection.setAutoCommit(true);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** Counts the queries that follow here. */
  public void countIn(LongAdder counter) {
    queries = counter;
  }

  /** Makes a call fail if the server is silent for this long. It costs no round trip. */
  public void limitSilence(Duration silence) throws SQLException {
    formerTimeout = connection.getNetworkTimeout();
    connection.setNetworkTimeout(Runnable::run, (int) silence.toMillis());
  }

  /** Begins a transaction with some statements. */
  public void begin(String... setup) throws SQLException {
    rollBack();
    connection.setAutoCommit(false);
    for (String sql : setup) {
      execute(sql);
    }
  }

  public void commit() throws SQLException {
    connection.setAutoCommit(true);
  }

  /** Ends any transaction, also one that a statement began. */
  public void rollBack() throws SQLException {
    connection.setAutoCommit(false);
    connection.rollback();
    connection.setAutoCommit(true);
  }

  public void execute(String sql) throws SQLException {
    try (Statement statement = statement()) {
      statement.execute(sql);
    }
  }

  /** Returns the first column of a query's result. */
  public List<String> texts(String query) throws SQLException {
    return rows(query).stream().map(row -> row.get(0)).toList();
  }

  /** Returns a query's result, with the empty text for a null. */
  public List<List<String>> rows(String query) throws SQLException {
    List<List<String>> all = new ArrayList<>();
    try (Statement statement = statement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          String value = rows.getString(i);
          row.add(value == null ? "" : value);
        }
        all.add(row);
      }
    }
    return all;
  }

  /** Returns a statement for one query. */
  Statement statement() throws SQLException {
    return counted(connection.createStatement());
  }

  /** Returns a statement for one query. */
  public PreparedStatement prepare(String sql) throws SQLException {
    return counted(connection.prepareStatement(sql));
  }

  private <S extends Statement> S counted(S statement) throws SQLException {
    queries.increment();
    // A driver can be configured to cut every result short.
    statement.setMaxRows(0);
    return statement;
  }

  @Override
  public void close() throws SQLException {
    try (connection) {
      rollBack();
      if (formerTimeout != null) {
        connection.setNetworkTimeout(Runnable::run, formerTimeout);
      }
      connection.setAutoCommit(autoCommit);
    }
  }
}
