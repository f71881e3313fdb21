package org.bitsieve.redis;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.codec.ByteArrayCodec;
import java.time.Duration;
import java.util.List;

/** Connections to the primaries, as Lettuce knows them. */
interface Topology extends AutoCloseable {
  StatefulRedisConnection<byte[], byte[]> primaryOf(byte[] key);

  List<StatefulRedisConnection<byte[], byte[]>> primaries();

  /** Asks the servers who owns what now. */
  void refresh();

  Duration timeout();

  @Override
  void close();

  /** One primary; with Sentinel, Lettuce finds it anew at each reconnection. */
  record Single(StatefulRedisConnection<byte[], byte[]> connection) implements Topology {
    Single(RedisClient client) {
      this(client.connect(ByteArrayCodec.INSTANCE));
    }

    @Override
    public StatefulRedisConnection<byte[], byte[]> primaryOf(byte[] key) {
      return connection;
    }

    @Override
    public List<StatefulRedisConnection<byte[], byte[]>> primaries() {
      return List.of(connection);
    }

    @Override
    public void refresh() {}

    @Override
    public Duration timeout() {
      return connection.getTimeout();
    }

    @Override
    public void close() {
      connection.close();
    }
  }

  /** Commands go to a node's own connection, since WAIT must follow its writes on the same one. */
  record Cluster(
      RedisClusterClient client, StatefulRedisClusterConnection<byte[], byte[]> connection)
      implements Topology {
    Cluster(RedisClusterClient client) {
      this(client, client.connect(ByteArrayCodec.INSTANCE));
    }

    @Override
    public StatefulRedisConnection<byte[], byte[]> primaryOf(byte[] key) {
      RedisClusterNode node = connection.getPartitions().getMasterBySlot(SlotHash.getSlot(key));
      if (node == null) {
        throw new RedisConnectionException("no node serves slot " + SlotHash.getSlot(key));
      }
      return connectionTo(node);
    }

    private StatefulRedisConnection<byte[], byte[]> connectionTo(RedisClusterNode node) {
      RedisURI uri = node.getUri();
      return connection.getConnection(uri.getHost(), uri.getPort());
    }

    @Override
    public List<StatefulRedisConnection<byte[], byte[]>> primaries() {
      return connection.getPartitions().stream()
          .filter(node -> node.is(RedisClusterNode.NodeFlag.UPSTREAM) && !node.hasNoSlots())
          .map(this::connectionTo)
          .toList();
    }

    @Override
    public void refresh() {
      client.refreshPartitions();
    }

    @Override
    public Duration timeout() {
      return connection.getTimeout();
    }

    @Override
    public void close() {
      connection.close();
    }
  }
}
