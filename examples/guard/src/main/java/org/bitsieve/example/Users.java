package org.bitsieve.example;

import io.lettuce.core.SetArgs;
import io.lettuce.core.api.sync.RedisCommands;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import javax.sql.DataSource;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.guard.Write;

/** The part to copy: a table behind a cache, behind a guard. */
record Users(CacheGuard guard, RedisCommands<String, String> cache, DataSource database) {
  Optional<String> name(long id) throws SQLException {
    return guard.get(id, () -> fromCacheOrDatabase(id));
  }

  private Optional<String> fromCacheOrDatabase(long id) throws SQLException {
    String cached = cache.get("user:" + id);
    if (cached != null) {
      return Optional.of(cached);
    }
    try (Connection connection = database.getConnection();
        PreparedStatement select =
            connection.prepareStatement("SELECT name FROM users WHERE id = ?")) {
      select.setLong(1, id);
      ResultSet row = select.executeQuery();
      Optional<String> name = row.next() ? Optional.of(row.getString(1)) : Optional.empty();
      name.ifPresent(found -> cache.set("user:" + id, found, SetArgs.Builder.ex(60)));
      return name;
    }
  }

  long insert(String name) throws SQLException {
    try (Write write = guard.beginWrite();
        Connection connection = database.getConnection();
        PreparedStatement insert =
            connection.prepareStatement("INSERT INTO users (name) VALUES (?) RETURNING id")) {
      connection.setAutoCommit(false);
      insert.setString(1, name);
      ResultSet row = insert.executeQuery();
      row.next();
      long id = row.getLong(1);
      // If this throws, the pool rolls the insert back.
      write.record(id);
      connection.commit();
      return id;
    }
  }
}
