package org.bitsieve.redis.filter;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.RedisURI;
import java.io.IOException;
import java.nio.file.Path;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.redis.RedisFilters;
import org.bitsieve.redis.Replacement;
import org.bitsieve.redis.SharedBloomFilter;
import org.bitsieve.redis.client.ConnectionPool;
import org.bitsieve.redis.client.RetryingClient;
import org.bitsieve.redis.trust.Policy;
import org.bitsieve.redis.trust.Roster;
import org.bitsieve.testing.RedisServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PiecesTest {
  @Test
  void aClientThatStalledInItsBeginCannotUndoALaterReplacement(@TempDir Path dir)
      throws IOException {
    try (RedisServer server = RedisServer.start(dir);
        RedisFilters redis = RedisFilters.connect(server.url());
        RetryingClient slow =
            RetryingClient.open(ConnectionPool.of(RedisURI.create(server.url())))) {
      redis.create("f", 1000, 1e-6);
      SharedBloomFilter client = redis.open("f");
      Catalog catalog = new Catalog(slow, "f", Policy.DEFAULT);
      redis.begin("f", 1000, 1e-6, KeyHasher.DEFAULT);
      Manifest stalled = catalog.keeper.read();
      redis.abort("f");
      client.add(1);
      Replacement later = redis.begin("f", 1000, 1e-6, KeyHasher.DEFAULT);
      new Pieces(catalog, stalled.next(), Roster.NONE).create();
      new Pieces(catalog, stalled.current(), Roster.NONE).announce(stalled.next().id());
      client.add(2);
      later.commit();

      assertThat(client.mightContain(2)).isTrue();
    }
  }
}
