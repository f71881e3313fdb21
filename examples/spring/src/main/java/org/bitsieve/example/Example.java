package org.bitsieve.example;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import javax.sql.DataSource;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.guard.JdbcKeys;
import org.bitsieve.micrometer.GuardMetrics;
import org.bitsieve.testing.Database;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.transaction.support.TransactionTemplate;

/** The wiring, and a run of it against PostgreSQL. */
@SpringBootApplication(proxyBeanMethods = false)
public class Example {
  /**
   * With several instances, use {@code CacheGuard.shared(keys, redisFilters.guardStore("users"))}.
   */
  @Bean
  CacheGuard usersGuard(DataSource database) throws SQLException {
    return CacheGuard.forOnlyWriter(JdbcKeys.of(database, "users", "id"))
        .rebuildEvery(Duration.ofDays(1))
        .start();
  }

  /** Actuator binds every such bean to its registry. */
  @Bean
  GuardMetrics usersGuardMetrics(CacheGuard guard) {
    return new GuardMetrics("users", guard);
  }

  public static void main(String[] args) throws IOException, SQLException {
    try (Database postgres = Database.postgres()) {
      try (Connection connection = DriverManager.getConnection(postgres.url());
          Statement statement = connection.createStatement()) {
        statement.execute("CREATE TABLE users (id bigserial PRIMARY KEY, name text)");
      }
      try (ConfigurableApplicationContext app =
          SpringApplication.run(
              Example.class,
              "--spring.datasource.url=" + postgres.url(),
              "--logging.level.root=warn",
              "--spring.main.banner-mode=off")) {
        check(
            app.getBean(Users.class),
            app.getBean(CacheGuard.class),
            app.getBean(TransactionTemplate.class));
      }
    }
  }

  /** The hardest case: a whole rebuild runs while the insert has not been committed. */
  private static void check(Users users, CacheGuard guard, TransactionTemplate transactions) {
    guard.ready().join();
    Long id =
        transactions.execute(
            transaction -> {
              long inserted = users.insert("Ann");
              guard.rebuild().join();
              return inserted;
            });
    if (id == null
        || users.name(id).isEmpty()
        || users.name(id + 1).isPresent()
        || guard.status().turnedAway() != 1) {
      throw new AssertionError("a wrong result: " + guard.status());
    }
    System.out.println(
        "a row committed after a rebuild is found, and a missing one is turned away");
  }
}
