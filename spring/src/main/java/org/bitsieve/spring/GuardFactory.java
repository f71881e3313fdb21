package org.bitsieve.spring;

import io.micrometer.core.instrument.MeterRegistry;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.guard.JdbcKeys;
import org.bitsieve.micrometer.GuardMetrics;
import org.bitsieve.spring.GuardProperties.Guard;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.util.ClassUtils;

/** Starts guards from their properties and the application's beans. Not thread-safe. */
final class GuardFactory implements AutoCloseable {
  private static final boolean HAS_REDIS =
      ClassUtils.isPresent(
              "org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory", null)
          && ClassUtils.isPresent("io.lettuce.core.RedisClient", null);

  private final BeanFactory beans;
  private @Nullable BootRedis redis;

  GuardFactory(BeanFactory beans) {
    this.beans = beans;
  }

  CacheGuard start(String name, Guard settings) {
    try {
      CacheGuard.Builder builder = builder(name, settings).keyVersion(settings.keyVersion());
      Optional.ofNullable(settings.fpp()).ifPresent(builder::fpp);
      Optional.ofNullable(settings.audit()).ifPresent(builder::audit);
      Optional.ofNullable(settings.maxStaleness()).ifPresent(builder::maxStaleness);
      Optional.ofNullable(settings.rebuildEvery()).ifPresent(builder::rebuildEvery);
      CacheGuard guard = (settings.observeOnly() ? builder.observeOnly() : builder).start();
      beans.getBeanProvider(MeterRegistry.class).ifUnique(new GuardMetrics(name, guard)::bindTo);
      return guard;
    } catch (SQLException | RuntimeException e) {
      throw new IllegalStateException(
          "cannot start bitsieve.guards." + name + ": " + e.getMessage(), e);
    }
  }

  private CacheGuard.Builder builder(String name, Guard settings) throws SQLException {
    JdbcKeys keys = keys(name, settings);
    return switch (settings.mode()) {
      case FOLLOWING -> {
        if (settings.installChangeLog()) {
          install(name, keys);
        }
        yield CacheGuard.following(keys);
      }
      case ONLY_WRITER -> CacheGuard.forOnlyWriter(keys);
      case SHARED -> CacheGuard.shared(keys, redis().guardStore(name));
    };
  }

  /** A long transaction or a missing privilege must not keep the service from starting. */
  private static void install(String name, JdbcKeys keys) {
    try {
      keys.installChangeLog();
    } catch (SQLException e) {
      System.getLogger(CacheGuard.class.getName())
          .log(
              Level.WARNING,
              "The change log of bitsieve.guards.{0} was not installed, so lookups pass: {1}\nThe table''s owner can install it with:\n{2}",
              name,
              e.getMessage(),
              keys.changeLogSql());
    }
  }

  @SuppressWarnings("unchecked") // A bean's type arguments cannot be asked for by name.
  private JdbcKeys keys(String name, Guard settings) throws SQLException {
    DataSource database =
        settings.dataSource() == null
            ? beans.getBean(DataSource.class)
            : beans.getBean(settings.dataSource(), DataSource.class);
    UnaryOperator<String> normalizer =
        settings.normalizer() == null
            ? UnaryOperator.identity()
            : beans.getBean(settings.normalizer(), UnaryOperator.class);
    JdbcKeys keys =
        JdbcKeys.of(
            outsideTransactions(database),
            Objects.requireNonNullElse(settings.table(), name),
            settings.column(),
            normalizer);
    return settings.where() == null ? keys : keys.where(settings.where());
  }

  /** A guard rolls back the connections that it borrows, which must not be the caller's. */
  private static DataSource outsideTransactions(DataSource database) {
    return database instanceof TransactionAwareDataSourceProxy proxy
        ? Objects.requireNonNull(proxy.getTargetDataSource())
        : database;
  }

  private BootRedis redis() {
    if (!HAS_REDIS) {
      throw new IllegalStateException("the shared mode needs spring-boot-starter-data-redis");
    }
    redis = redis == null ? new BootRedis(beans) : redis;
    return redis;
  }

  @Override
  public void close() {
    if (redis != null) {
      redis.close();
      redis = null;
    }
  }
}
