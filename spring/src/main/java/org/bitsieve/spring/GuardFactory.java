package org.bitsieve.spring;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.guard.JdbcKeys;
import org.bitsieve.micrometer.GuardMetrics;
import org.bitsieve.spring.GuardProperties.Guard;
import org.bitsieve.spring.GuardProperties.Mode;
import org.bitsieve.store.FilterUnavailableException;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.util.ClassUtils;

/** Starts guards from their properties and the application's beans. Thread-safe. */
final class GuardFactory implements AutoCloseable {
  private static final boolean HAS_REDIS =
      ClassUtils.isPresent(
              "org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory", null)
          && ClassUtils.isPresent("io.lettuce.core.RedisClient", null);

  static final System.Logger LOG = System.getLogger(CacheGuard.class.getName());

  private final BeanFactory beans;
  private volatile @Nullable MeterRegistry registry;
  private @Nullable BootRedis redis;

  GuardFactory(BeanFactory beans) {
    this.beans = beans;
  }

  CacheGuard start(String name, Guard settings) {
    try {
      JdbcKeys keys = keys(name, settings);
      CacheGuard.Builder builder = builder(name, settings, keys).keyVersion(settings.keyVersion());
      Optional.ofNullable(settings.fpp()).ifPresent(builder::fpp);
      Optional.ofNullable(settings.audit()).ifPresent(builder::audit);
      Optional.ofNullable(settings.maxStaleness()).ifPresent(builder::maxStaleness);
      Optional.ofNullable(settings.rebuildEvery()).ifPresent(builder::rebuildEvery);
      CacheGuard guard = (settings.observeOnly() ? builder.observeOnly() : builder).start();
      registry = beans.getBeanProvider(MeterRegistry.class).getIfUnique();
      Optional.ofNullable(registry).ifPresent(new GuardMetrics(name, guard)::bindTo);
      if (settings.mode() == Mode.FOLLOWING) {
        var unused = guard.ready().exceptionally(failure -> advise(name, keys, failure));
      }
      return guard;
    } catch (SQLException | RuntimeException e) {
      throw new IllegalStateException(
          "cannot start bitsieve.guards." + name + ": " + e.getMessage(), e);
    }
  }

  /** Starts a guard that only records keys, for the instances that share its filter. */
  CacheGuard startRecording(String name, Guard settings) {
    try {
      return builder(name, settings, keys(name, settings))
          .keyVersion(settings.keyVersion())
          .recordOnly()
          .start();
    } catch (SQLException | RuntimeException e) {
      throw new IllegalStateException(
          "bitsieve.guards.%s is shared, so it records keys even when disabled, and cannot: %s. If no other instance uses this database, set its mode to only-writer"
              .formatted(name, e.getMessage()),
          e);
    }
  }

  private CacheGuard.Builder builder(String name, Guard settings, JdbcKeys keys) {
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
      LOG.log(
          Level.WARNING,
          "The change log of bitsieve.guards.{0} was not installed: {1}",
          name,
          e.getMessage());
    }
  }

  private static @Nullable Void advise(String name, JdbcKeys keys, Throwable failure) {
    if (failure.getCause() instanceof FilterUnavailableException
        && !keys.changeLogSql().isEmpty()) {
      LOG.log(
          Level.WARNING,
          "bitsieve.guards.{0} cannot read its change log, so lookups pass. If it is missing, the table''s owner can install it with:\n{1}",
          name,
          keys.changeLogSql());
    }
    return null;
  }

  @SuppressWarnings("unchecked") // A bean's type arguments cannot be asked for by name.
  static UnaryOperator<String> normalizer(BeanFactory beans, Guard settings) {
    return settings.normalizer() == null
        ? UnaryOperator.identity()
        : beans.getBean(settings.normalizer(), UnaryOperator.class);
  }

  private JdbcKeys keys(String name, Guard settings) throws SQLException {
    DataSource database =
        settings.dataSource() == null
            ? primary()
            : beans.getBean(settings.dataSource(), DataSource.class);
    String table = Objects.requireNonNullElse(settings.table(), name);
    if ((!table.contains(".") || settings.dataSource() == null) && Tenancy.isUsed(beans)) {
      throw new IllegalStateException(
          "Hibernate gives each tenant its own tables, and a guard knows only one; if all tenants share this one, set data-source to the one that has it, and table to SCHEMA."
              + table);
    }
    JdbcKeys keys = keys(outsideTransactions(database), table, settings);
    beans.getBean(GuardAdvisor.class).checkTypes(name, keys);
    return settings.where() == null ? keys : keys.where(settings.where());
  }

  private JdbcKeys keys(DataSource database, String table, Guard settings) throws SQLException {
    List<String> columns = settings.column();
    if (columns.size() == 1) {
      return settings.normalizer() == null
          ? JdbcKeys.of(database, table, columns.get(0))
          : JdbcKeys.of(database, table, columns.get(0), normalizer(beans, settings));
    } else if (columns.isEmpty() || settings.normalizer() != null) {
      throw new IllegalStateException("give one column, or several and no normalizer");
    }
    return JdbcKeys.of(
        database,
        table,
        columns.get(0),
        columns.get(1),
        columns.stream().skip(2).toArray(String[]::new));
  }

  /** A guard's own threads would see one tenant's rows, and so deny those of the others. */
  private DataSource primary() {
    DataSource primary = beans.getBean(DataSource.class);
    DataSource target = primary;
    while (target instanceof DelegatingDataSource proxy) {
      target = proxy.getTargetDataSource();
    }
    if (target instanceof AbstractRoutingDataSource) {
      throw new IllegalStateException(
          "the data source routes; set data-source to the one that has every key");
    }
    return primary;
  }

  /** Closes a guard, and frees the names of its meters for the next. */
  void stop(String name, CacheGuard guard) {
    guard.close();
    for (Meter meter : registry == null ? List.<Meter>of() : registry.getMeters()) {
      if (meter.getId().getName().startsWith("bitsieve.guard.")
          && name.equals(meter.getId().getTag("name"))) {
        Objects.requireNonNull(registry).remove(meter);
      }
    }
  }

  /**
   * A guard ends the transactions of the connections that it borrows, which must not be the
   * caller's.
   */
  private static DataSource outsideTransactions(DataSource database) {
    return database instanceof TransactionAwareDataSourceProxy proxy
        ? Objects.requireNonNull(proxy.getTargetDataSource())
        : database;
  }

  private synchronized BootRedis redis() {
    if (!HAS_REDIS) {
      throw new IllegalStateException("the shared mode needs spring-boot-starter-data-redis");
    }
    redis = redis == null ? new BootRedis(beans) : redis;
    return redis;
  }

  @Override
  public synchronized void close() {
    if (redis != null) {
      redis.close();
      redis = null;
    }
  }
}
