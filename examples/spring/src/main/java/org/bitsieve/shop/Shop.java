package org.bitsieve.shop;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.spring.Guards;
import org.bitsieve.testing.Database;
import org.bitsieve.testing.Programs;
import org.bitsieve.testing.RedisServer;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.autoconfigure.data.jpa.JpaRepositoriesAutoConfiguration;
import org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;

/** Floods the service with missing names, and meanwhile inserts rows by hand. */
@EnableCaching
@SpringBootApplication(
    exclude = {HibernateJpaAutoConfiguration.class, JpaRepositoriesAutoConfiguration.class})
public class Shop {
  private static final int THREADS = 32;
  private static final int ROWS = 50;

  public static void check(Path scratch) throws IOException, SQLException, InterruptedException {
    try (Database maria = Database.mariaDb();
        RedisServer redis = RedisServer.start(scratch);
        Connection connection = DriverManager.getConnection(maria.url());
        Statement byHand = connection.createStatement()) {
      byHand.execute(
          "CREATE TABLE accounts (tenant bigint, username varchar(40), email text, PRIMARY KEY (tenant, username)) CHARACTER SET utf8mb4");
      try (ConfigurableApplicationContext service =
          SpringApplication.run(
              Shop.class,
              "--spring.config.name=shop",
              "--spring.datasource.url=" + maria.url(),
              "--spring.data.redis.url=" + redis.url())) {
        insertDuringAFlood(
            service.getBean(Accounts.class), service.getBean(Guards.class).get("accounts"), byHand);
      }
    }
  }

  private static void insertDuringAFlood(Accounts accounts, CacheGuard guard, Statement byHand)
      throws IOException, SQLException, InterruptedException {
    ExecutorService flood = Executors.newFixedThreadPool(THREADS);
    try {
      for (int i = 0; i < THREADS; i++) {
        flood.execute(
            () -> {
              while (!flood.isShutdown()) {
                accounts.findEmail(1, "bot" + System.nanoTime());
              }
            });
      }
      Programs.await("the guard to deny the flood", () -> guard.status().queriesSaved() > 1000);
      for (int tenant = 1; tenant <= ROWS; tenant++) {
        byHand.execute(
            "INSERT INTO accounts VALUES (" + tenant + ", 'Zo\u00EB', 'zoe@example.org')");
        if (accounts.findEmail(tenant, "ZOE").isEmpty()) {
          throw new AssertionError("a row that was inserted by hand was denied");
        }
      }
      System.out.printf(
          "found %d rows inserted by hand, while %,d lookups were denied%n",
          ROWS, guard.status().queriesSaved());
    } finally {
      flood.shutdown();
      flood.awaitTermination(1, TimeUnit.MINUTES);
    }
  }
}
