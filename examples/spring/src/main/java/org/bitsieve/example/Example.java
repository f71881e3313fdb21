package org.bitsieve.example;

import jakarta.persistence.EntityManagerFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.bitsieve.shop.Shop;
import org.bitsieve.spring.Guards;
import org.bitsieve.testing.Database;
import org.hibernate.SessionFactory;
import org.hibernate.stat.Statistics;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Runs two instances of the service against PostgreSQL, and checks what they find. Then it runs
 * {@link Shop}.
 */
@EnableCaching
@SpringBootApplication
public class Example {
  private static final int MISSING_KEYS = 1000;

  public static void main(String[] args) throws IOException, SQLException, InterruptedException {
    check();
    Shop.check(Path.of(args[0]));
  }

  private static void check() throws IOException, SQLException {
    try (Database postgres = Database.postgres();
        ConfigurableApplicationContext one = start(postgres);
        ConfigurableApplicationContext other = start(postgres);
        Connection connection = DriverManager.getConnection(postgres.url());
        Statement byHand = connection.createStatement()) {
      Users users = other.getBean(Users.class);
      Statistics database =
          other.getBean(EntityManagerFactory.class).unwrap(SessionFactory.class).getStatistics();
      database.setStatisticsEnabled(true);
      other.getBean(Guards.class).get("users").ready().join();

      for (long id = 1; id <= MISSING_KEYS; id++) {
        require(users.findById(id).isEmpty(), "a missing key has a row");
      }
      long queries = database.getPrepareStatementCount();
      require(queries < MISSING_KEYS / 2, "the guard let most missing keys pass");
      System.out.printf("%d of %d missing keys reached the database%n", queries, MISSING_KEYS);

      long saved = one.getBean(Users.class).save(new User()).id;
      require(users.findById(saved).isPresent(), "the other instance's row was denied");
      byHand.execute("INSERT INTO users (id, name) VALUES (500, 'by hand')");
      require(users.findById(500).isPresent(), "the row inserted by hand was denied");
      require(users.existsByNameAndId("by hand", 500), "its name was taken for the key");
      System.out.println("found the other instance's row, and one inserted by hand");
    }
  }

  /** The audit is off, so that only the change log can tell the guard of a row. */
  private static ConfigurableApplicationContext start(Database postgres) {
    return SpringApplication.run(
        Example.class,
        "--spring.datasource.url=" + postgres.url(),
        "--bitsieve.guards.users.audit=0");
  }

  private static void require(boolean right, String otherwise) {
    if (!right) {
      throw new AssertionError(otherwise);
    }
  }
}
