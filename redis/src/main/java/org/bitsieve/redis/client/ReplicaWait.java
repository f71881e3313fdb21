package org.bitsieve.redis.client;

import io.lettuce.core.protocol.CommandType;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import org.bitsieve.redis.client.NodeInfo.Replica;
import org.bitsieve.redis.client.RedisCommand.Reply;
import org.jspecify.annotations.Nullable;

/** Waits until the required replicas have a connection's writes. */
final class ReplicaWait {
  /*
   * WAIT only counts replicas. If it counts n, they are the n with the highest offsets, which the INFO
   * right behind it names. WAIT holds up the connection, so it is kept short, and repeated only while
   * the replicas are there and reporting.
   */
  private static final long FIRST_WAIT_MILLIS = 50;

  private final NodeConnection node;
  private final List<String> addresses;
  final int required;
  private final boolean seesReplicas;
  private int wanted;
  private long millis = FIRST_WAIT_MILLIS;
  private @Nullable Future<Reply> count;
  private @Nullable Future<Reply> report;

  /** Throws at once if the required replicas are known to be away. */
  ReplicaWait(NodeConnection node, TrustedServers trusted, long deadline) {
    this.node = node;
    addresses = trusted.replicasOf(node.server());
    required = Math.max(trusted.replicas(), addresses.size());
    wanted = required;
    seesReplicas = !node.server().history().equals(NodeInfo.UNKNOWN);
    if (required > 0 && node.lacksReplicas) {
      requirePresent(node.refresh(deadline).replicas());
      node.lacksReplicas = false;
    }
  }

  /** Sends the question, behind the writes. */
  void start() {
    synchronized (node) {
      count = node.send(RedisCommand.of(CommandType.WAIT).add(wanted).add(millis));
      report =
          seesReplicas ? node.send(RedisCommand.of(CommandType.INFO).add("replication")) : null;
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
        throw new ServersChanged(
            "the write reached " + have + " of the " + required + " replicas required in time");
      }
      wanted = Math.max(required, Math.min(have + 1, replicas.size()));
      millis = Math.min(leftMillis, Math.min(2 * millis, 1000));
      start();
    }
  }

  private List<Replica> replicas(Reply info) {
    return node.server().with(NodeInfo.fields(info.texts().get(0), "\n", ":")).replicas();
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
      int reached = addresses.isEmpty() ? present.size() : addresses.size() - away.size();
      String counts = "a write can reach " + reached + " of the " + required + " replicas required";
      String names = away.isEmpty() ? "" : ", and not " + String.join(" or ", away);
      String how = "(RedisFilters.trust, or bitsieve publish --trust)";
      throw new ServersChanged(counts + names + "; restore them, or go on without them " + how);
    }
  }
}
