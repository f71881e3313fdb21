package org.bitsieve.redis;

import io.lettuce.core.protocol.CommandType;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import org.bitsieve.redis.Command.Reply;
import org.bitsieve.redis.Server.Replica;
import org.jspecify.annotations.Nullable;

/** Waits until the replicas that a roster requires have a connection's writes. */
final class ReplicaWait {
  /*
   * WAIT only counts replicas. If it counts n, they are the n with the highest offsets, which the INFO
   * right behind it names. WAIT holds up the connection, so it is kept short, and repeated only while
   * the replicas are there and reporting.
   */
  private static final long FIRST_WAIT_MILLIS = 50;

  private final Node node;
  private final List<String> addresses;
  private final int required;
  private final boolean seesReplicas;
  private int wanted;
  private long millis = FIRST_WAIT_MILLIS;
  private @Nullable Future<Reply> count;
  private @Nullable Future<Reply> report;

  private ReplicaWait(Node node, List<String> addresses, int required) {
    this.node = node;
    this.addresses = addresses;
    this.required = required;
    seesReplicas = !node.server().history().equals(Server.UNKNOWN);
    wanted = required;
  }

  /** Returns null if no replica is required. Throws at once if they are known to be away. */
  static @Nullable ReplicaWait of(Node node, Roster roster, long deadline) {
    List<String> addresses = roster.replicasOf(node.server());
    int required = Math.max(roster.replicas(), addresses.size());
    if (required == 0) {
      return null;
    }
    ReplicaWait wait = new ReplicaWait(node, addresses, required);
    if (node.lacksReplicas) {
      wait.requirePresent(node.refresh(deadline).replicas());
      node.lacksReplicas = false;
    }
    return wait;
  }

  /** Sends the question, behind the writes. */
  void start() {
    synchronized (node) {
      count = node.send(Command.of(CommandType.WAIT).add(wanted).add(millis));
      report = seesReplicas ? node.send(Command.of(CommandType.INFO).add("replication")) : null;
    }
  }

  void finish(long deadline) {
    long giveUpAt = deadline - (deadline - System.nanoTime()) / 2;
    while (true) {
      int have = (int) node.await(Objects.requireNonNull(count), deadline).number(0);
      List<Replica> replicas = report == null ? List.of() : replicas(node.await(report, deadline));
      if (have >= required && areAmongFirst(replicas, have)) {
        return;
      }
      requirePresent(replicas);
      long leftMillis = (giveUpAt - System.nanoTime()) / 1_000_000;
      if (leftMillis <= 0) {
        throw ServersChanged.failure(
            "the write reached " + have + " of the " + required + " replicas required in time");
      }
      wanted = Math.max(required, Math.min(have + 1, replicas.size()));
      millis = Math.min(leftMillis, Math.min(2 * millis, 1000));
      start();
    }
  }

  private List<Replica> replicas(Reply info) {
    return node.server().with(Server.fields(info.texts().get(0), "\n", ":")).replicas();
  }

  private boolean areAmongFirst(List<Replica> replicas, int count) {
    long least =
        replicas.stream()
            .map(Replica::offset)
            .sorted(Comparator.reverseOrder())
            .skip(count - 1)
            .findFirst()
            .orElse(Long.MAX_VALUE);
    return addresses.stream()
        .allMatch(
            a -> replicas.stream().anyMatch(r -> r.address().equals(a) && r.offset() >= least));
  }

  private void requirePresent(List<Replica> replicas) {
    List<String> present =
        replicas.stream().filter(replica -> !replica.isSilent()).map(Replica::address).toList();
    List<String> away = addresses.stream().filter(address -> !present.contains(address)).toList();
    if (seesReplicas && (present.size() < required || !away.isEmpty())) {
      node.lacksReplicas = true;
      throw ServersChanged.failure(
          "a write can reach "
              + (addresses.isEmpty() ? present.size() : addresses.size() - away.size())
              + " of the "
              + required
              + " replicas required"
              + (away.isEmpty() ? "" : ", and not " + String.join(" or ", away))
              + "; restore them, or go on without them (RedisFilters.trust, or bitsieve publish --trust)");
    }
  }
}
