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
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.bitsieve.testing.Database;
import org.bitsieve.testing.Programs;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.postgresql.ds.PGSimpleDataSource;

/** Guards that follow a change log, with the audit off. Each test has a schema of its own. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class PostgresFixture {
  private static final AtomicInteger SCHEMAS = new AtomicInteger();
  static Database server;

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  String url;
  HikariDataSource db;

  @BeforeAll
  static void startServer() throws IOException {
    server = Database.postgres();
  }

  @AfterAll
  static void stopServer() {
    if (server != null) {
      server.close();
    }
  }

  @BeforeEach
  void createTable() throws SQLException {
    String schema = "s" + SCHEMAS.incrementAndGet();
    url = server.url() + "&currentSchema=" + schema + ",public";
    db = pool(url, 4);
    run(
        "CREATE SCHEMA " + schema,
        "GRANT USAGE ON SCHEMA " + schema + " TO PUBLIC",
        "CREATE TABLE users (id bigint UNIQUE, name text)",
        "INSERT INTO users VALUES (1)");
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

  String log() throws IOException {
    return value(
        "SELECT tablename FROM pg_tables WHERE schemaname = current_schema AND tablename LIKE 'bitsieve%' ORDER BY 1 DESC");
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

  /** Returns a source whose role is new, and has only what is granted to it. */
  Switch as(String role) throws SQLException {
    run(
        "DO 'BEGIN CREATE ROLE %s LOGIN; EXCEPTION WHEN duplicate_object THEN END'"
            .formatted(role));
    return new Switch(url.replace("user=test", "user=" + role));
  }

  /** Starts a guard whose role may only read, so that it cannot repair the log. */
  CacheGuard followAsReader() throws Exception {
    ids().installChangeLog();
    Switch reader = as("reader");
    run("GRANT SELECT ON users, " + log() + " TO reader");
    CacheGuard guard =
        start(CacheGuard.following(JdbcKeys.of(pool(reader.address, 2), "users", "id")));
    guard.ready().join();
    return guard;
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

  /** An unpooled source, whose server can change between any two calls. */
  static final class Switch extends PGSimpleDataSource {
    private volatile String address;

    Switch(String address) {
      this.address = address;
    }

    @Override
    public void setUrl(String address) {
      this.address = address;
    }

    @Override
    public Connection getConnection() throws SQLException {
      return DriverManager.getConnection(address);
    }
  }
}
