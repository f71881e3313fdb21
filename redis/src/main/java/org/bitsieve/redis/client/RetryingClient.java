package org.bitsieve.redis.client;

import io.lettuce.core.RedisException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import org.bitsieve.redis.client.RedisCommand.Reply;
import org.bitsieve.store.FilterUnavailableException;
import org.jspecify.annotations.Nullable;

/**
 * Sends pipelines to the primaries, retries them within a timeout, and turns every failure into
 * "unavailable". Thread-safe.
 */
public final class RetryingClient implements AutoCloseable {
  /** What a pipeline does, which decides its connection and whether it waits for replicas. */
  public enum Mode {
    READ,
    /** A write that may be lost. */
    HINT,
    WRITE
  }

  private static final long PAUSE_MILLIS = 50;
  private static final long FIRST_CONNECT_NANOS = 2_000_000_000L;
  private static final long REDISCOVERY_NANOS = 1_000_000_000L;

  /** With a time limit, calls fail at once for this long after a timeout, so no queue forms. */
  private static final long FAIL_FAST_NANOS = 100_000_000;

  private record Outage(FilterUnavailableException failure, long until) {}

  private final Topology topology;
  private final @Nullable Duration limit;
  private final AtomicLong rediscoveredAt = new AtomicLong(System.nanoTime() - REDISCOVERY_NANOS);
  private volatile @Nullable Outage outage;

  /** Until it has worked once, a wrong address is likelier than a failover. */
  private volatile boolean hasWorked;

  private RetryingClient(Topology topology, @Nullable Duration limit) {
    this.topology = topology;
    this.limit = limit;
    hasWorked = limit != null;
  }

  /** Connects if Redis is there, and throws if it refuses the login. Else later calls connect. */
  public static RetryingClient open(ConnectionPool pool) {
    RetryingClient client = new RetryingClient(new Topology(pool), null);
    long deadline = System.nanoTime() + FIRST_CONNECT_NANOS;
    try {
      // Lettuce sometimes loses a refusal that comes at once, and reports only a closed connection.
      while (client.failsWithoutAReason(deadline) && System.nanoTime() - deadline < 0) {
        pause(PAUSE_MILLIS);
      }
      return client;
    } catch (RuntimeException e) {
      client.close();
      throw e instanceof RedisException ? Failures.unavailable(e) : e;
    }
  }

  /** Tries to connect, and throws if Redis refuses. */
  private boolean failsWithoutAReason(long deadline) {
    try {
      topology.primaries(deadline);
      return false;
    } catch (RuntimeException e) {
      if (!Failures.isRetryable(e)) {
        throw e;
      }
      return !Failures.isUnreachable(e);
    }
  }

  /** Returns a client on the same connections whose calls take no longer than this. */
  public RetryingClient within(Duration most) {
    return new RetryingClient(topology, most);
  }

  public boolean hasTimeLimit() {
    return limit != null;
  }

  private Duration timeout() {
    Duration usual = topology.pool.timeout();
    return limit != null && limit.compareTo(usual) < 0 ? limit : usual;
  }

  /**
   * Runs commands on trusted servers. It fails with {@link ServersChanged} if it meets another, or
   * if a write misses a required replica.
   */
  public List<Reply> run(List<RedisCommand> commands, TrustedServers trusted, Mode mode) {
    try {
      return retrying(new Exchange(topology, commands, trusted, mode)::attempt);
    } catch (ServersChanged e) {
      rediscover();
      throw e;
    }
  }

  /** A reply, and all the primaries as they were just after it, including the one that gave it. */
  public record Survey(Reply reply, List<NodeInfo> primaries) {}

  public Survey survey(RedisCommand command, TrustedServers trusted) {
    return retrying(
        deadline -> {
          NodeConnection asked = topology.primaryOf(command.key, false, deadline);
          Reply reply = ask(asked, command, trusted, deadline);
          List<NodeConnection> primaries = topology.primaries(deadline);
          if (!primaries.contains(asked)) {
            throw new RedisException("the primary changed");
          }
          return new Survey(
              reply, primaries.stream().map(node -> node.requirePrimary(deadline)).toList());
        });
  }

  private Reply ask(
      NodeConnection node, RedisCommand command, TrustedServers trusted, long deadline) {
    try {
      return node.call(command, deadline);
    } catch (RedisException e) {
      if (!String.valueOf(e.getMessage()).startsWith("ASK ")) {
        throw e;
      }
      return new Exchange(topology, List.of(command), trusted, Mode.READ).attempt(deadline).get(0);
    }
  }

  /** Returns the sum of the primaries' {@code maxmemory}, or 0 if any has no limit. */
  public long memoryLimit() {
    List<Long> limits =
        retrying(
            deadline ->
                topology.primaries(deadline).stream()
                    .map(node -> node.info("memory", deadline).getOrDefault("maxmemory", "0"))
                    .map(Long::valueOf)
                    .toList());
    return limits.contains(0L) ? 0 : limits.stream().mapToLong(Long::longValue).sum();
  }

  /** Returns the run id at an address. A client with a time limit does not ask. */
  public String runIdAt(String address) {
    return hasTimeLimit() ? NodeInfo.UNKNOWN : topology.pool.runIdAt(address);
  }

  /** As {@link #runIdAt}, but gives a silent server the whole timeout to answer. */
  public String awaitRunIdAt(String address) {
    long deadline = System.nanoTime() + timeout().toNanos();
    String runId = runIdAt(address);
    while (runId.equals(NodeInfo.UNKNOWN) && !hasTimeLimit() && System.nanoTime() - deadline < 0) {
      pause(PAUSE_MILLIS);
      runId = runIdAt(address);
    }
    return runId;
  }

  /** Looks for the primaries again, in case ours were demoted; at most once a second. */
  public void rediscover() {
    topology.forgetSlots();
    long last = rediscoveredAt.get();
    long now = System.nanoTime();
    if (now - last >= REDISCOVERY_NANOS && rediscoveredAt.compareAndSet(last, now)) {
      topology.reconnect();
    }
  }

  private <T> T retrying(LongFunction<T> attempt) {
    long start = System.nanoTime();
    Outage known = outage;
    if (known != null && start - known.until < 0) {
      throw new FilterUnavailableException(known.failure.getMessage(), known.failure);
    }
    long deadline = start + timeout().toNanos();
    RuntimeException cause = null;
    for (int failures = 0; ; failures++) {
      boolean isLate = cause != null && deadline - System.nanoTime() < timeout().toNanos() / 2;
      try {
        T result = attempt.apply(deadline);
        if (!hasWorked) {
          hasWorked = true;
        }
        return result;
      } catch (RedisException | CancellationException e) {
        if (!Failures.isRetryable(e) || (!hasWorked && failures > 1)) {
          throw Failures.unavailable(e);
        }
        topology.forgetSlots();
        // The deadline may cut a late attempt short, and then an earlier failure says more.
        if (cause == null || !isLate || !Failures.isTimeout(e)) {
          cause = e;
        }
        if (System.nanoTime() - deadline > -PAUSE_MILLIS * 1_000_000) {
          FilterUnavailableException failure = Failures.unavailable(cause);
          outage = limit == null ? null : new Outage(failure, System.nanoTime() + FAIL_FAST_NANOS);
          throw failure;
        }
        pause(failures == 0 ? 0 : PAUSE_MILLIS);
      }
    }
  }

  private static void pause(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw Failures.interrupted(e);
    }
  }

  @Override
  public void close() {
    topology.pool.close();
  }
}
