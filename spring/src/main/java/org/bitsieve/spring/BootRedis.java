package org.bitsieve.spring;

import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.RedisClient;
import io.lettuce.core.cluster.RedisClusterClient;
import org.bitsieve.guard.GuardStore;
import org.bitsieve.redis.RedisFilters;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Redis, through the client that Boot has set up. Its classes are loaded only with this one. */
final class BootRedis implements AutoCloseable {
  private final RedisFilters filters;

  BootRedis(BeanFactory beans) {
    if (!(beans.getBean(RedisConnectionFactory.class)
        instanceof LettuceConnectionFactory factory)) {
      throw new IllegalStateException(
          "the shared mode needs spring.data.redis.client-type=lettuce");
    }
    AbstractRedisClient client = factory.getRequiredNativeClient();
    filters =
        client instanceof RedisClusterClient cluster
            ? RedisFilters.of(cluster)
            : RedisFilters.of((RedisClient) client);
  }

  GuardStore guardStore(String name) {
    return filters.guardStore(name);
  }

  @Override
  public void close() {
    filters.close();
  }
}
