package org.bitsieve.spring;

import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.guard.GuardStatus;
import org.bitsieve.guard.GuardStatus.State;
import org.bitsieve.spring.GuardProperties.Mode;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The application's guards, as a bean. They start once all other beans are ready, and so after any
 * database migration. If the database cannot be reached, lookups pass through and the guards start
 * later. Thread-safe.
 */
public final class Guards implements SmartLifecycle, DisposableBean {
  /** How long the start waits for the database, and how long each further attempt does. */
  private static final int PATIENCE_SECONDS = 5;

  private final GuardProperties properties;
  private final GuardFactory factory;
  private final Map<String, CacheGuard> started = new ConcurrentHashMap<>();
  private volatile @Nullable ExecutorService starter;

  Guards(GuardProperties properties, GuardFactory factory) {
    this.properties = properties;
    this.factory = factory;
  }

  /**
   * Returns the guard of this name, and starts it if needed. With {@code bitsieve.enabled=false} it
   * lets every lookup pass; a shared one still records keys.
   *
   * @throws IllegalArgumentException if no property names it
   * @throws IllegalStateException if it cannot be started now
   */
  public CacheGuard get(String name) {
    CacheGuard guard = started.get(name);
    return guard != null ? guard : startOne(name);
  }

  private boolean isShared(String name) {
    return properties.guards().containsKey(name) && properties.guard(name).mode() == Mode.SHARED;
  }

  private static CacheGuard disabled() {
    CacheGuard guard = CacheGuard.forOnlyWriter(sink -> {}).start();
    guard.close();
    return guard;
  }

  private synchronized CacheGuard startOne(String name) {
    CacheGuard guard = started.get(name);
    if (guard == null) {
      // Not computeIfAbsent, as a stop must not wait for the database.
      guard =
          properties.enabled()
              ? factory.start(name, properties.guard(name))
              : isShared(name) ? factory.startRecording(name, properties.guard(name)) : disabled();
      started.put(name, guard);
    }
    return guard;
  }

  /**
   * Tells a guard about a key that the current transaction creates; call it after the insert. If it
   * throws, the transaction cannot commit. For a guard that follows a change log, it does nothing.
   *
   * @throws IllegalStateException if there is no transaction
   */
  public void record(String name, Object key) {
    if (isShared(name)
        || (properties.enabled() && properties.guard(name).mode() == Mode.ONLY_WRITER)) {
      TransactionWrite.of(get(name)).record(key);
    }
  }

  /** Returns the guard that a lookup on this thread must pass, if any. */
  @Nullable CacheGuard forLookup(String name) {
    CacheGuard guard = properties.enabled() ? started.get(name) : null;
    // A transaction can read its own rows, which the log shows only after the commit.
    boolean maySeeMore =
        guard != null
            && properties.guard(name).mode() == Mode.FOLLOWING
            && TransactionSynchronizationManager.isActualTransactionActive()
            && !TransactionSynchronizationManager.isCurrentTransactionReadOnly();
    return maySeeMore ? null : guard;
  }

  Map<String, GuardStatus> statuses() {
    Map<String, GuardStatus> all = new TreeMap<>();
    GuardStatus waiting =
        new GuardStatus(State.LOADING, "the database has not answered yet", 0, 0, 0, 0, 0, 0, 0);
    names().forEach(name -> all.put(name, waiting));
    started.forEach((name, guard) -> all.replace(name, guard.status()));
    return all;
  }

  private Set<String> names() {
    return properties.enabled() ? properties.guards().keySet() : Set.of();
  }

  /** Starts the guards. A mistake in the properties that can be found now stops the application. */
  @Override
  public void start() {
    CustomizableThreadFactory threads = new CustomizableThreadFactory("bitsieve-guard-start-");
    threads.setDaemon(true);
    ExecutorService thread = Executors.newSingleThreadExecutor(threads);
    starter = thread;
    Future<?> all = thread.submit(this::startAll);
    thread.shutdown();
    try {
      all.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      stop();
      throw new IllegalStateException(Objects.requireNonNull(e.getCause()).getMessage(), e);
    } catch (TimeoutException e) {
      GuardFactory.LOG.log(
          Level.WARNING,
          "The cache guards are still waiting for the database; lookups pass meanwhile");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private @Nullable Void startAll() throws InterruptedException {
    for (String name : names()) {
      while (!tryStart(name)) {
        TimeUnit.SECONDS.sleep(PATIENCE_SECONDS);
      }
      if (Thread.currentThread().isInterrupted()) {
        closeAll();
        break;
      }
    }
    return null;
  }

  private boolean tryStart(String name) {
    try {
      get(name);
      return true;
    } catch (IllegalStateException e) {
      if (e.getCause() instanceof SQLException cause && isOutage(cause)) {
        return false;
      }
      GuardFactory.LOG.log(Level.ERROR, e.getMessage());
      throw e;
    }
  }

  /** The classes of SQLSTATE for a lost connection, a lack of resources and a shutdown. */
  private static boolean isOutage(SQLException failure) {
    return failure instanceof SQLTransientException
        || String.valueOf(failure.getSQLState()).matches("(08|53|57).*");
  }

  @Override
  public void stop() {
    ExecutorService thread = starter;
    starter = null;
    if (thread != null) {
      thread.shutdownNow();
    }
    closeAll();
  }

  /** Another bean may have asked for a guard since the stop. */
  @Override
  public void destroy() {
    stop();
  }

  private void closeAll() {
    for (String name : Set.copyOf(started.keySet())) {
      CacheGuard guard = started.remove(name);
      if (guard != null) {
        factory.stop(name, guard);
      }
    }
    factory.close();
  }

  @Override
  public boolean isRunning() {
    return starter != null;
  }

  /** They start after Redis's client and before the web server, and stop in reverse. */
  @Override
  public int getPhase() {
    return 1;
  }
}
