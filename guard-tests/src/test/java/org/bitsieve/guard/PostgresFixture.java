package org.bitsieve.guard;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import org.bitsieve.testing.Database;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.postgresql.ds.PGSimpleDataSource;

/** Gives each test a schema of its own in PostgreSQL. */
abstract class PostgresFixture extends GuardFixture {
  private static final AtomicInteger SCHEMAS = new AtomicInteger();

  @BeforeAll
  static void startServer() throws IOException {
    server = Database.postgres();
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

  String log() throws IOException {
    return value(
        "SELECT tablename FROM pg_tables WHERE schemaname = current_schema AND tablename LIKE 'bitsieve%' ORDER BY 1 DESC");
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
