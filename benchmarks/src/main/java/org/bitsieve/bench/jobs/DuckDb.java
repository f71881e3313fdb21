package org.bitsieve.bench.jobs;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.bitsieve.bench.harness.Job;

/** Runs statements on the database file that is named first, or in memory if that name is empty. */
final class DuckDb {
  private DuckDb() {}

  public static void main(String[] args) throws SQLException {
    try (Connection db = DriverManager.getConnection("jdbc:duckdb:" + args[0]);
        Statement statement = db.createStatement()) {
      statement.execute(args[1]);
    }
  }

  static Job script(Object database, String... statements) {
    return Job.java(DuckDb.class, database, String.join("; ", statements));
  }

  /** Writes a query's rows to the job's output. */
  static Job job(String query) {
    return job("", query);
  }

  /** The same, after some statements. */
  static Job job(String before, String query) {
    return copy(before, query, "HEADER false, QUOTE ''");
  }

  static Job csvJob(String query) {
    return copy("", query, "HEADER true");
  }

  private static Job copy(String before, String query, String options) {
    return script(
        "",
        before,
        "COPY (" + query + ") TO " + quote(Job.OUTPUT) + " (" + options + ", USE_TMP_FILE false)");
  }

  /** Runs a query in this process, and returns its first value. */
  static String value(String query) throws SQLException {
    try (Connection db = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = db.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      row.next();
      return row.getString(1);
    }
  }

  static String table(Path file) {
    return "read_csv("
        + quote(file)
        + ", header = false, auto_detect = false, quote = '', columns = {line: 'VARCHAR'})";
  }

  static String quote(Object text) {
    return "'" + text.toString().replace("'", "''") + "'";
  }
}
