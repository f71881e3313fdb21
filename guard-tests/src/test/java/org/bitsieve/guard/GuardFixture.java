package org.bitsieve.guard;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.bitsieve.testing.Database;
import org.bitsieve.testing.Programs;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Guards that follow a change log, with the audit off. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class GuardFixture {
  static Database server;

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  String url;
  HikariDataSource db;

  @AfterAll
  static void stopServer() {
    if (server != null) {
      server.close();
      server = null;
    }
  }

  @AfterEach
  void closeAll() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  <T extends AutoCloseable> T closeLater(T resource) {
    opened.push(resource);
    return resource;
  }

  HikariDataSource pool(String address, int size) {
    HikariDataSource pool = closeLater(new HikariDataSource());
    pool.setJdbcUrl(address);
    pool.setMaximumPoolSize(size);
    pool.setMinimumIdle(0);
    return pool;
  }

  void run(String... statements) throws SQLException {
    run(db, statements);
  }

  static void run(DataSource on, String... statements) throws SQLException {
    try (Connection connection = on.getConnection();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  String value(String query) throws IOException {
    return value(db, query);
  }

  static String value(DataSource on, String query) throws IOException {
    try (Connection connection = on.getConnection();
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      row.next();
      return row.getString(1);
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }

  JdbcKeys ids() throws SQLException {
    return JdbcKeys.of(db, "users", "id");
  }

  CacheGuard start(CacheGuard.Builder builder) {
    return closeLater(builder.fpp(1e-9).audit(0).start());
  }

  CacheGuard follow(JdbcKeys keys) throws Exception {
    keys.installChangeLog();
    CacheGuard guard = start(CacheGuard.following(keys));
    guard.ready().join();
    return guard;
  }

  static boolean passes(CacheGuard guard, Object key) {
    return guard.get(key, () -> Optional.of("row")).isPresent();
  }

  /** The keys pass now, and still do once the guard denies others. */
  static void assertFinds(CacheGuard guard, Object absent, Object... keys) throws IOException {
    assertThat(keys).allMatch(key -> passes(guard, key));
    Programs.await("the guard to deny", () -> !passes(guard, absent));
    assertThat(keys).allMatch(key -> passes(guard, key));
  }

  /** Returns a connection in an open transaction that has run this. */
  Connection open(String sql) throws SQLException {
    Connection connection = closeLater(DriverManager.getConnection(url));
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
    return connection;
  }

  static void awaitReason(CacheGuard guard, String words) throws IOException {
    Programs.await(words, () -> passes(guard, -1) && guard.status().reason().contains(words));
    assertThat(passes(guard, -1)).isTrue();
  }

  void assertFollowsIdAndName() throws Exception {
    run("INSERT INTO users VALUES (2, 'Ann')");
    CacheGuard guard = follow(JdbcKeys.of(db, "users", "id", "name"));
    assertFinds(guard, List.of(1, "Ann"), List.of(2, "Ann"), List.of("02", "Ann"));
    run("UPDATE users SET name = 'Ann' WHERE id = 1", "INSERT INTO users VALUES (3, 'B,\"{}')");
    assertFinds(guard, List.of(3, "Ann"), List.of(1, "Ann"), List.of(3, "B,\"{}"));
    assertThat(guard.status().rebuilds()).isOne();
  }
}
