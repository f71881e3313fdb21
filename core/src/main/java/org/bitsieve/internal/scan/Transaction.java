package org.bitsieve.internal.scan;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A borrowed connection in a new transaction, which is given back as it was. */
public final class Transaction implements AutoCloseable {
  public final Connection connection;
  private final boolean autoCommit;
  private @Nullable Integer formerIsolation;
  private @Nullable Integer formerTimeout;

  private interface Setup {
    void apply(Transaction transaction) throws SQLException;
  }

  private Transaction(DataSource database, Setup setup) throws SQLException {
    connection = database.getConnection();
    try {
      autoCommit = connection.getAutoCommit();
      // PostgreSQL streams only within a transaction.
      connection.setAutoCommit(false);
      // A pooled connection may still have the snapshot of an earlier transaction.
      connection.rollback();
      setup.apply(this);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  public static Transaction readCommitted(DataSource database) throws SQLException {
    return new Transaction(
        database,
        t -> {
          t.formerIsolation = t.connection.getTransactionIsolation();
          t.connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        });
  }

  /** Costs no round trip. A call fails if the server is silent for this long. */
  public static Transaction withTimeout(DataSource database, Duration silence) throws SQLException {
    return new Transaction(
        database,
        t -> {
          t.formerTimeout = t.connection.getNetworkTimeout();
          t.connection.setNetworkTimeout(Runnable::run, (int) silence.toMillis());
        });
  }

  public void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Returns the first column of a query's result. */
  public List<String> texts(String query) throws SQLException {
    List<String> texts = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        texts.add(rows.getString(1));
      }
    }
    return texts;
  }

  @Override
  public void close() throws SQLException {
    try (connection) {
      connection.rollback();
      if (formerIsolation != null) {
        connection.setTransactionIsolation(formerIsolation);
      }
      if (formerTimeout != null) {
        connection.setNetworkTimeout(Runnable::run, formerTimeout);
      }
      connection.setAutoCommit(autoCommit);
    }
  }
}
