package org.bitsieve.spring;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.guard.GuardStatus;
import org.bitsieve.spring.GuardProperties.Mode;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The application's guards, as a bean. They start once all other beans are ready, and so after any
 * migration. Thread-safe.
 */
public final class Guards implements SmartLifecycle {
  private final GuardProperties properties;
  private final GuardFactory factory;
  private final Map<String, CacheGuard> started = new ConcurrentHashMap<>();
  private volatile boolean running;

  Guards(GuardProperties properties, GuardFactory factory) {
    this.properties = properties;
    this.factory = factory;
  }

  /**
   * Returns the guard of this name, and starts it if need be.
   *
   * @throws IllegalArgumentException if no property names it
   */
  public CacheGuard get(String name) {
    CacheGuard guard = started.get(name);
    return guard != null ? guard : startOne(name);
  }

  private synchronized CacheGuard startOne(String name) {
    return started.computeIfAbsent(name, absent -> factory.start(name, properties.guard(name)));
  }

  /**
   * Tells a guard of a key that the present transaction creates; call it after the insert. If it
   * throws, the transaction cannot commit. For a guard that follows a change log, it does nothing.
   *
   * @throws IllegalStateException if there is no transaction
   */
  public void record(String name, Object key) {
    if (properties.guard(name).mode() != Mode.FOLLOWING) {
      TransactionWrite.of(get(name)).record(key);
    }
  }

  /** Returns the guard that a lookup on this thread must pass, if any. */
  @Nullable CacheGuard forLookup(String name) {
    // A transaction can read its own rows, which the log shows only after the commit.
    boolean maySeeMore =
        properties.guard(name).mode() == Mode.FOLLOWING
            && TransactionSynchronizationManager.isActualTransactionActive()
            && !TransactionSynchronizationManager.isCurrentTransactionReadOnly();
    return maySeeMore ? null : started.get(name);
  }

  Map<String, GuardStatus> statuses() {
    Map<String, GuardStatus> all = new TreeMap<>();
    started.forEach((name, guard) -> all.put(name, guard.status()));
    return all;
  }

  @Override
  public void start() {
    running = true;
    properties.guards().keySet().forEach(this::get);
  }

  @Override
  public synchronized void stop() {
    running = false;
    started.values().forEach(CacheGuard::close);
    started.clear();
    factory.close();
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  /** They start after Redis's client and before the web server, and stop in reverse. */
  @Override
  public int getPhase() {
    return 1;
  }
}
