package org.bitsieve.redis.client;

import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.models.partitions.ClusterPartitionParser;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode.NodeFlag;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Knows which primary has which key. Thread-safe. */
final class Topology {
  /** How long one node of a cluster gets to say who owns what, before another is asked. */
  private static final long ASK_NANOS = 250_000_000;

  /**
   * The addresses of a cluster.
   *
   * @param owners for each slot, or null if it has none
   * @param primaries those that have or are importing slots
   */
  private record SlotMap(List<@Nullable String> owners, List<String> primaries, List<String> all) {}

  final ConnectionPool pool;
  private final AtomicBoolean stale = new AtomicBoolean();
  private volatile @Nullable SlotMap slots;

  Topology(ConnectionPool pool) {
    this.pool = pool;
  }

  /** Returns a connection to {@code host:port}, or for null to the address that the user gave. */
  NodeConnection at(@Nullable String address, boolean write, long deadline) {
    return pool.at(address, write).get(deadline);
  }

  NodeConnection primaryOf(byte[] key, boolean write, long deadline) {
    SlotMap cluster = slots(write, deadline);
    if (cluster == null) {
      return at(null, write, deadline);
    }
    String owner = cluster.owners.get(SlotHash.getSlot(key));
    if (owner == null) {
      throw new RedisConnectionException("no node serves slot " + SlotHash.getSlot(key));
    }
    return at(owner, write, deadline);
  }

  List<NodeConnection> primaries(long deadline) {
    SlotMap cluster = slots(false, deadline);
    return cluster == null
        ? List.of(at(null, false, deadline))
        : cluster.primaries.stream().map(address -> at(address, false, deadline)).toList();
  }

  /** Makes the next command ask a cluster again which node owns each slot. */
  void forgetSlots() {
    stale.set(true);
  }

  /** Reconnects to a single primary, as Sentinel or its address may now lead to another. */
  @SuppressWarnings("FutureReturnValueIgnored") // If it fails, the present connection stays.
  void reconnect() {
    if (slots == null) {
      pool.at(null, false).connect();
      pool.at(null, true).connect();
    }
  }

  /** Returns null unless it is a cluster. */
  private @Nullable SlotMap slots(boolean write, long deadline) {
    if (slots == null) {
      NodeConnection first = at(null, write, deadline);
      if (first.isClustered) {
        slots = readSlots(first, deadline);
      }
    } else if (stale.get() && stale.compareAndSet(true, false)) {
      slots = readSlotsAgain(slots, deadline);
    }
    return slots;
  }

  private SlotMap readSlotsAgain(SlotMap known, long deadline) {
    List<@Nullable String> candidates = new ArrayList<>(known.all);
    Collections.shuffle(candidates);
    // Every node may have moved, while the address in the URL still leads to one.
    candidates.add(null);
    for (int i = 0; ; i++) {
      try {
        return readSlots(at(candidates.get(i), false, soon(deadline)), soon(deadline));
      } catch (RedisException e) {
        if (i + 1 == candidates.size() || System.nanoTime() - deadline > 0) {
          throw e;
        }
      }
    }
  }

  /** Returns an earlier deadline, which leaves time to ask elsewhere. */
  private static long soon(long deadline) {
    long now = System.nanoTime();
    return now + Math.min(deadline - now, Math.max(ASK_NANOS, (deadline - now) / 8));
  }

  private SlotMap readSlots(NodeConnection asked, long deadline) {
    List<@Nullable String> owners = new ArrayList<>(Collections.nCopies(SlotHash.SLOT_COUNT, null));
    List<String> primaries = new ArrayList<>();
    List<String> all = new ArrayList<>();
    for (RedisClusterNode node : ClusterPartitionParser.parse(clusterNodes(asked, deadline))) {
      RedisURI uri = node.getUri();
      if (uri == null && !node.is(NodeFlag.MYSELF)) {
        continue;
      }
      // A node that is alone does not know its own address.
      String address = uri == null ? asked.server().address() : uri.getHost() + ":" + uri.getPort();
      all.add(address);
      node.getSlots().forEach(slot -> owners.set(slot, address));
      if (owners.contains(address) || isImporting(node, address, deadline)) {
        primaries.add(address);
      }
    }
    return new SlotMap(owners, primaries, all);
  }

  private static String clusterNodes(NodeConnection node, long deadline) {
    return node.call(RedisCommand.of(CommandType.CLUSTER).add("NODES"), deadline).texts().get(0);
  }

  /** Only a node itself knows that it is being given its first slot. */
  private boolean isImporting(RedisClusterNode node, String address, long deadline) {
    if (!node.getRole().isUpstream() || node.is(NodeFlag.FAIL) || node.is(NodeFlag.HANDSHAKE)) {
      return false;
    }
    try {
      return clusterNodes(at(address, false, soon(deadline)), soon(deadline)).contains("-<-");
    } catch (RedisException away) {
      return false;
    }
  }
}
