package org.bitsieve.redis;

import io.lettuce.core.RedisException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import org.bitsieve.redis.Command.Reply;
import org.bitsieve.store.FilterUnavailableException;
import org.jspecify.annotations.Nullable;

/**
 * Sends pipelines to the primaries, retries them within a timeout, and turns every failure into
 * "unavailable". Thread-safe.
 */
final class Link implements AutoCloseable {
  private static final long PAUSE_MILLIS = 50;
  private static final long FIRST_CONNECT_NANOS = 2_000_000_000L;
  private static final long REDISCOVERY_NANOS = 1_000_000_000L;

  /** After a timeout, an impatient link fails at once for this long, so that no queue forms. */
  private static final long FAIL_FAST_NANOS = 100_000_000;

  private record Outage(FilterUnavailableException failure, long until) {}

  private final Topology topology;
  private final @Nullable Duration limit;
  private final AtomicLong rediscoveredAt = new AtomicLong(System.nanoTime() - REDISCOVERY_NANOS);
  private volatile @Nullable Outage outage;

  /** Until it has worked once, a wrong address is likelier than a failover. */
  private volatile boolean hasWorked;

  private Link(Topology topology, @Nullable Duration limit) {
    this.topology = topology;
    this.limit = limit;
  }

  /** Connects if Redis is there, and throws if it refuses us. Otherwise later calls connect. */
  static Link open(Connector connector) {
    Link link = new Link(new Topology(connector), null);
    long deadline = System.nanoTime() + FIRST_CONNECT_NANOS;
    try {
      // Lettuce sometimes loses a refusal that comes at once, and reports only a closed connection.
      while (link.failsWithoutAReason(deadline) && System.nanoTime() - deadline < 0) {
        pause(PAUSE_MILLIS);
      }
      return link;
    } catch (RuntimeException e) {
      link.close();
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

  /** Returns a link on the same connections whose calls take no longer than this. */
  Link within(Duration most) {
    Link impatient = new Link(topology, most);
    impatient.hasWorked = true;
    return impatient;
  }

  boolean isImpatient() {
    return limit != null;
  }

  Duration timeout() {
    Duration usual = topology.timeout();
    return limit != null && limit.compareTo(usual) < 0 ? limit : usual;
  }

  /**
   * Runs commands on servers that the roster believes. It fails with {@link ServersChanged} if it
   * meets another, or if a write misses a replica that the roster requires.
   */
  List<Reply> run(List<Command> commands, Roster roster, Exchange.Mode mode) {
    try {
      return retrying(new Exchange(topology, commands, roster, mode)::attempt);
    } catch (FilterUnavailableException e) {
      if (ServersChanged.caused(e)) {
        rediscover();
      }
      throw e;
    }
  }

  /** A reply, and all the primaries as they were just after it, including the one that gave it. */
  record Survey(Reply reply, List<Server> primaries) {}

  Survey survey(Command command) {
    return retrying(
        deadline -> {
          Node asked = topology.primaryOf(command.key, false, deadline);
          Reply reply = ask(asked, command, deadline);
          List<Node> primaries = topology.primaries(deadline);
          if (!primaries.contains(asked)) {
            throw new RedisException("the primary changed");
          }
          return new Survey(
              reply, primaries.stream().map(node -> requirePrimary(node, deadline)).toList());
        });
  }

  private Reply ask(Node owner, Command command, long deadline) {
    try {
      return owner.call(command, deadline);
    } catch (RedisException e) {
      if (!String.valueOf(e.getMessage()).startsWith("ASK ")) {
        throw e;
      }
      return new Exchange(topology, List.of(command), Roster.NONE, Exchange.Mode.READ)
          .attempt(deadline)
          .get(0);
    }
  }

  /** Asks a node for its role. A replica would answer from data that may be behind. */
  static Server requirePrimary(Node node, long deadline) {
    Server server = node.refresh(deadline);
    if (!server.isPrimary()) {
      node.close();
      throw new RedisException(
          "this server is a replica, which may lack recent keys; connect to its primary");
    }
    return server;
  }

  /** Returns the sum of the primaries' {@code maxmemory}, or 0 if any has no limit. */
  long memoryLimit() {
    List<Long> limits =
        retrying(
            deadline ->
                topology.primaries(deadline).stream()
                    .map(node -> node.info("memory", deadline).getOrDefault("maxmemory", "0"))
                    .map(Long::valueOf)
                    .toList());
    return limits.contains(0L) ? 0 : limits.stream().mapToLong(Long::longValue).sum();
  }

  /** Returns the {@link Peer#runId} at an address, which an impatient link does not wait for. */
  String runIdAt(String address) {
    return isImpatient() ? Server.UNKNOWN : topology.runIdAt(address);
  }

  /** Looks for the primaries again, in case ours were deposed; at most once a second. */
  void rediscover() {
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
    topology.close();
  }
}
