package org.bitsieve.redis;

import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.models.partitions.ClusterPartitionParser;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode.NodeFlag;
import io.lettuce.core.protocol.CommandType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Knows which server has which key, and holds the connections. Thread-safe. */
final class Topology implements AutoCloseable {
  /** How long one node of a cluster gets to say who owns what, before another is asked. */
  private static final long ASK_NANOS = 250_000_000;

  /** Writes have their own connection, because WAIT holds up every command behind it. */
  private record Connections(Endpoint reads, Endpoint writes) {
    Connections(Supplier<Node> opener) {
      this(new Endpoint(opener), new Endpoint(opener));
    }

    Endpoint of(boolean write) {
      return write ? writes : reads;
    }

    void close() {
      reads.close();
      writes.close();
    }
  }

  /**
   * The addresses of a cluster.
   *
   * @param owners for each slot, or null if it has none
   * @param primaries those that have or are importing slots
   */
  private record Slots(List<@Nullable String> owners, List<String> primaries, List<String> all) {}

  private final Connector connector;
  private final Connections entry;
  private final Map<String, Connections> byAddress = new ConcurrentHashMap<>();
  private final Map<String, Peer> peers = new ConcurrentHashMap<>();
  private final AtomicBoolean stale = new AtomicBoolean();
  private volatile @Nullable Slots slots;
  private volatile boolean closed;

  Topology(Connector connector) {
    this.connector = connector;
    entry = new Connections(() -> Node.open(connector.connect(), null, deadline()));
  }

  Duration timeout() {
    return connector.timeout();
  }

  private long deadline() {
    return System.nanoTime() + timeout().toNanos();
  }

  private Supplier<Node> opener(String address) {
    if (closed) {
      throw Failures.unavailable(new IllegalStateException("the client is closed"));
    }
    return () -> Node.open(connector.connect(address), address, deadline());
  }

  Node at(String address, boolean write, long deadline) {
    return byAddress
        .computeIfAbsent(address, a -> new Connections(opener(a)))
        .of(write)
        .get(deadline);
  }

  Node primaryOf(byte[] key, boolean write, long deadline) {
    Slots cluster = slots(write, deadline);
    if (cluster == null) {
      return entry.of(write).get(deadline);
    }
    String owner = cluster.owners.get(SlotHash.getSlot(key));
    if (owner == null) {
      throw new RedisConnectionException("no node serves slot " + SlotHash.getSlot(key));
    }
    return at(owner, write, deadline);
  }

  List<Node> primaries(long deadline) {
    Slots cluster = slots(false, deadline);
    return cluster == null
        ? List.of(entry.reads.get(deadline))
        : cluster.primaries.stream().map(address -> at(address, false, deadline)).toList();
  }

  /** Returns the {@link Peer#runId} at an address. */
  String runIdAt(String address) {
    return peers.computeIfAbsent(address, a -> new Peer(new Endpoint(opener(a)))).runId();
  }

  /** Makes the next command ask a cluster again which node owns each slot. */
  void forgetSlots() {
    stale.set(true);
  }

  /** Reconnects to a lone primary, as Sentinel or its address may now lead to another. */
  void reconnect() {
    if (slots == null) {
      entry.reads.recheck();
      entry.writes.recheck();
    }
  }

  /** Returns null unless it is a cluster. */
  private @Nullable Slots slots(boolean write, long deadline) {
    Slots known = slots;
    if (known == null) {
      Node first = entry.of(write).get(deadline);
      known = first.isClustered() ? readSlots(first, deadline) : null;
    } else if (stale.get() && stale.compareAndSet(true, false)) {
      known = readSlotsAgain(known, deadline);
    } else {
      return known;
    }
    if (known != null) {
      slots = known;
    }
    return known;
  }

  private Slots readSlotsAgain(Slots known, long deadline) {
    List<Supplier<Node>> candidates = new ArrayList<>();
    known.all.forEach(address -> candidates.add(() -> at(address, false, soon(deadline))));
    Collections.shuffle(candidates);
    // Every node may have moved, while the address in the URL still leads to one.
    candidates.add(() -> entry.reads.get(soon(deadline)));
    for (int i = 0; ; i++) {
      try {
        return readSlots(candidates.get(i).get(), soon(deadline));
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

  private Slots readSlots(Node asked, long deadline) {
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
    return new Slots(owners, primaries, all);
  }

  private static String clusterNodes(Node node, long deadline) {
    return node.call(Command.of(CommandType.CLUSTER).add("NODES"), deadline).texts().get(0);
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

  @Override
  public void close() {
    closed = true;
    entry.close();
    byAddress.values().forEach(Connections::close);
    peers.values().forEach(Peer::close);
    connector.close();
  }
}
