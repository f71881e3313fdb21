package org.bitsieve.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.guard.GuardStatus;
import org.bitsieve.guard.Write;
import org.bitsieve.testing.Database;
import org.bitsieve.testing.Programs;
import org.bitsieve.testing.RedisServer;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.hibernate.cfg.MultiTenancySettings;
import org.hibernate.engine.jdbc.connections.spi.AbstractDataSourceBasedMultiTenantConnectionProviderImpl;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** Runs on Spring Boot 3.5 here, and on 4 in the module {@code boot4}. */
@Timeout(120)
class StarterTest {
  private static Database postgres;

  @EnableCaching
  @EnableAutoConfiguration
  static class App {
    /** Stands for a migration: the table exists only once this bean does. */
    @Bean
    Users users(JdbcTemplate jdbc, Guards guards) {
      jdbc.execute("CREATE TABLE IF NOT EXISTS users (id bigint PRIMARY KEY)");
      return new Users(jdbc, guards);
    }
  }

  static class Users {
    private final JdbcTemplate jdbc;
    private final Guards guards;
    private final AtomicInteger queries = new AtomicInteger();

    Users(JdbcTemplate jdbc, Guards guards) {
      this.jdbc = jdbc;
      this.guards = guards;
    }

    @Guarded("users")
    @Cacheable("users")
    public Optional<Long> find(Long id) {
      queries.incrementAndGet();
      return jdbc.queryForList("SELECT id FROM users WHERE id = ?", Long.class, id).stream()
          .findAny();
    }

    @Guarded("users")
    public boolean exists(Long id) {
      return find(id).isPresent();
    }

    @Guarded(value = "users", key = "id")
    public @Nullable String greet(String greeting, long id) throws IOException {
      if (greeting.isEmpty()) {
        throw new IOException("no greeting");
      }
      return find(id).map(found -> greeting + found).orElse(null);
    }

    @Transactional
    public void create(long id) {
      jdbc.update("INSERT INTO users VALUES (?)", id);
      guards.record("users", id);
    }

    public int queries() {
      return queries.get();
    }
  }

  @BeforeAll
  static void startDatabase() throws IOException {
    postgres = Database.postgres();
  }

  @AfterAll
  static void stopDatabase() {
    if (postgres != null) {
      postgres.close();
    }
  }

  private static ConfigurableApplicationContext start(String mode, String... more) {
    return builder(App.class)
        .properties("bitsieve.guards.users.mode=" + mode)
        .properties(more)
        .run();
  }

  private static SpringApplicationBuilder builder(Class<?>... sources) {
    return new SpringApplicationBuilder(sources)
        .properties(
            "spring.datasource.url=" + postgres.url(),
            "spring.cache.type=simple",
            "spring.main.banner-mode=off",
            "spring.data.redis.repositories.enabled=false",
            "management.health.redis.enabled=false",
            "management.endpoint.health.show-details=always",
            "logging.level.root=off",
            "bitsieve.guards.users.audit=0",
            "bitsieve.guards.users.fpp=1e-9");
  }

  private static Users guarded(ConfigurableApplicationContext app) {
    app.getBean(Guards.class).get("users").ready().join();
    return app.getBean(Users.class);
  }

  /** Its type differs between the two releases of Boot. */
  private static String health(ConfigurableApplicationContext app) throws Exception {
    Object indicator = app.getBean("bitsieveHealthIndicator");
    return indicator.getClass().getInterfaces()[0].getMethod("health").invoke(indicator).toString();
  }

  @Test
  void turnsAKeyAwayBeforeTheCacheAndFindsARowInsertedByHand() throws Exception {
    try (var app = start("following")) {
      Users users = guarded(app);
      JdbcTemplate jdbc = app.getBean(JdbcTemplate.class);
      assertThat(users.find(1L)).isEmpty();
      assertThat(users.exists(1L)).isFalse();
      assertThat(users.greet("hi ", 1)).isNull();
      assertThat(users.queries()).isZero();
      assertThat(app.getBean(CacheManager.class).getCache("users").get(1L)).isNull();

      jdbc.execute("INSERT INTO users VALUES (1)");
      assertThat(users.find(1L)).contains(1L);
      assertThat(users.exists(1L)).isTrue();
      assertThat(users.greet("hi ", 1)).isEqualTo("hi 1");
      assertThatIOException().isThrownBy(() -> users.greet("", 1));
      assertThat(users.exists(null)).isFalse();

      app.getBean(TransactionTemplate.class)
          .executeWithoutResult(
              transaction -> {
                users.create(2);
                assertThat(users.exists(2L)).as("its own uncommitted row").isTrue();
              });
      assertThat(
              app.getBean(MeterRegistry.class)
                  .get("bitsieve.guard.turned.away")
                  .tag("name", "users")
                  .functionCounter()
                  .count())
          .isEqualTo(3);
      assertThat(health(app)).startsWith("UP").contains("GUARDING");

      assertThat(
              app.getBean(MeterRegistry.class)
                  .get("bitsieve.guard.queries.saved")
                  .functionCounter()
                  .count())
          .isEqualTo(3);
      assertThat(
              app.getBean(MeterRegistry.class)
                  .get("bitsieve.guard.queries.spent")
                  .functionCounter()
                  .count())
          .isPositive();

      jdbc.execute("ALTER TABLE users DISABLE TRIGGER ALL; INSERT INTO users VALUES (3)");
      assertThat(users.exists(3L)).isTrue();
      assertThat(health(app)).startsWith("UNKNOWN");
    }
  }

  @Test
  void recordsAKeyUntilItsTransactionEnds() {
    try (var app = start("only-writer")) {
      Users users = guarded(app);
      Guards guards = app.getBean(Guards.class);
      TransactionTemplate transactions = app.getBean(TransactionTemplate.class);
      transactions.executeWithoutResult(
          transaction -> {
            users.create(10);
            guards.get("users").rebuild().join();
          });
      assertThat(users.exists(10L)).isTrue();
      assertThat(users.exists(11L)).isFalse();
      assertThat(users.queries()).isOne();

      assertThatThrownBy(() -> guards.record("users", 12)).hasMessageContaining("@Transactional");
      assertThatIllegalArgumentException()
          .isThrownBy(
              () ->
                  transactions.executeWithoutResult(
                      transaction -> {
                        users.create(12);
                        assertThatThrownBy(() -> guards.record("users", "twelve"))
                            .hasMessageContaining("type");
                      }));
      assertThat(users.exists(12L)).as("rolled back").isFalse();
    }
  }

  @Test
  void twoInstancesShareAFilterThroughBootsRedis(@TempDir Path dir) throws IOException {
    try (RedisServer redis = RedisServer.start(dir)) {
      redis.call("ACL", "SETUSER", "app", "on", ">secret", "~*", "+@all");
      String[] settings = {
        "spring.data.redis.url=" + redis.url().replace("://", "://app:secret@") + "/3"
      };
      try (var one = start("shared", settings);
          var other = start("shared", settings)) {
        guarded(one).create(20);
        Users users = guarded(other);
        assertThat(users.exists(20L)).isTrue();
        assertThat(users.exists(21L)).isFalse();
        assertThat(users.queries()).isOne();
        assertThat(String.valueOf(redis.call("INFO", "keyspace")))
            .contains("db3")
            .doesNotContain("db0");

        try (var disabled = start("shared", settings[0], "bitsieve.enabled=false")) {
          disabled.getBean(Users.class).create(22);
          assertThat(users.exists(22L)).as("a row of a disabled instance").isTrue();
        }
      }
    }
  }

  /** Is away until it is told otherwise. */
  static class Away extends DriverManagerDataSource {
    volatile boolean back;

    Away() {
      super(postgres.url());
    }

    @Override
    public Connection getConnection() throws SQLException {
      if (!back) {
        throw new SQLException("away", "08001");
      }
      return super.getConnection();
    }
  }

  @EnableAutoConfiguration
  static class Bare {}

  @Test
  void startsWithoutTheDatabaseAndKeepsItsMetersOverARestart() throws Exception {
    new JdbcTemplate(new DriverManagerDataSource(postgres.url()))
        .execute("CREATE TABLE late (id int)");
    try (var app =
        builder(Bare.class, Away.class).properties("bitsieve.guards.users.table=late").run()) {
      assertThat(health(app)).startsWith("UNKNOWN");
      app.getBean(Away.class).back = true;
      app.getBean(Guards.class).get("users").ready().join();

      app.stop();
      app.start();
      Programs.await(
          "the meter",
          () ->
              app.getBean(MeterRegistry.class)
                      .get("bitsieve.guard.state")
                      .tag("state", "guarding")
                      .gauge()
                      .value()
                  == 1);
    }
  }

  static class Tenants extends AbstractRoutingDataSource {
    Tenants() {
      setTargetDataSources(Map.of("a", new DriverManagerDataSource(postgres.url())));
    }

    @Override
    protected Object determineCurrentLookupKey() {
      return "a";
    }
  }

  static class Throwing {
    @Guarded("users")
    public String require(long id) {
      throw new NoSuchElementException();
    }
  }

  static class Misspelt {
    @Guarded("usres")
    public Optional<String> find(long id) {
      return Optional.empty();
    }
  }

  static class ByAnotherColumn {
    @Guarded("users")
    public Optional<String> findByUsername(String name) {
      return Optional.empty();
    }
  }

  static class Confirmed {
    @Guarded(value = "users", column = "id")
    public Optional<String> findByNumber(long id) {
      return Optional.empty();
    }
  }

  static class SchemaPerTenant {
    @Bean
    SessionFactory sessions(DataSource database) {
      Configuration hibernate = new Configuration();
      hibernate
          .getProperties()
          .put(
              MultiTenancySettings.MULTI_TENANT_CONNECTION_PROVIDER,
              new AbstractDataSourceBasedMultiTenantConnectionProviderImpl<String>() {
                @Override
                protected DataSource selectAnyDataSource() {
                  return database;
                }

                @Override
                protected DataSource selectDataSource(String tenant) {
                  return database;
                }
              });
      return hibernate.buildSessionFactory();
    }
  }

  @Test
  void aDisabledGuardNeedsNoDatabaseAndDeniesNothing() {
    try (var context = builder(Bare.class).properties("bitsieve.enabled=false").run()) {
      CacheGuard guard = context.getBean(Guards.class).get("users");
      try (Write write = guard.beginWrite()) {
        write.record(1);
      }
      assertThat(guard.status().state()).isEqualTo(GuardStatus.State.CLOSED);
      assertThat(guard.get(2, () -> Optional.of("found"))).contains("found");
    }
  }

  @Test
  void refusesAtTheStartWhatWouldGoWrongLater() {
    assertThatThrownBy(() -> builder(App.class, Throwing.class).run())
        .hasStackTraceContaining("require cannot be @Guarded");
    assertThatThrownBy(() -> builder(App.class, Misspelt.class).run())
        .hasStackTraceContaining("bitsieve.guards.usres");
    builder(Bare.class, Misspelt.class).properties("bitsieve.enabled=false").run().close();
    assertThatThrownBy(() -> builder(App.class, Tenants.class).run())
        .hasStackTraceContaining("routes");
    assertThatThrownBy(() -> builder(App.class, SchemaPerTenant.class).run())
        .hasStackTraceContaining("each tenant");
    assertThatThrownBy(() -> builder(App.class, ByAnotherColumn.class).run())
        .hasStackTraceContaining("does not compare its key with id");
    builder(App.class, Confirmed.class).run().close();
    assertThatThrownBy(() -> start("following", "bitsieve.guards.users.column=di"))
        .hasStackTraceContaining("cannot start bitsieve.guards.users");
  }
}
