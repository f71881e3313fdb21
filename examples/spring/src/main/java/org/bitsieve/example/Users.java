package org.bitsieve.example;

import java.util.Optional;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.guard.Write;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A service whose lookups pass the guard, and whose inserts tell it. */
@Service
public class Users {
  private final JdbcClient jdbc;
  private final CacheGuard guard;

  Users(JdbcClient jdbc, CacheGuard guard) {
    this.jdbc = jdbc;
    this.guard = guard;
  }

  public Optional<String> name(long id) {
    return guard.get(
        id,
        () ->
            jdbc.sql("SELECT name FROM users WHERE id = ?")
                .param(id)
                .query(String.class)
                .optional());
  }

  @Transactional
  public long insert(String name) {
    long id =
        jdbc.sql("INSERT INTO users (name) VALUES (?) RETURNING id")
            .param(name)
            .query(Long.class)
            .single();
    // If this throws, the transaction rolls back.
    untilTheTransactionEnds(guard.beginWrite()).record(id);
    return id;
  }

  /** The commit comes after the method returns, so try-with-resources would close too early. */
  private static Write untilTheTransactionEnds(Write write) {
    TransactionSynchronizationManager.registerSynchronization(
        new TransactionSynchronization() {
          @Override
          public void afterCompletion(int status) {
            write.close();
          }
        });
    return write;
  }
}
