package org.bitsieve.redis.guard;

import io.lettuce.core.protocol.CommandType;
import java.time.Duration;
import org.bitsieve.redis.client.RedisCommand;
import org.bitsieve.redis.filter.Catalog;

/** A Redis key that names its holder, and expires. Nothing's safety depends on one. */
record Lease(Catalog catalog, String purpose, String holder) {
  /** Takes or renews it for some milliseconds; 0 gives it up. The third argument steals it. */
  private static final String TAKE =
      """
      local holder = redis.call('GET', KEYS[1])
      if holder and holder ~= ARGV[1] and ARGV[3] == '0' then return 0 end
      if ARGV[2] == '0' then redis.call('DEL', KEYS[1]) else redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2]) end
      return 1
      """;

  boolean tryTake(Duration time) {
    return take(time, false);
  }

  void steal(Duration time) {
    take(time, true);
  }

  void release() {
    take(Duration.ZERO, false);
  }

  boolean isHeld() {
    return catalog.hint(RedisCommand.of(CommandType.EXISTS, catalog.key(purpose))).number(0) == 1;
  }

  private boolean take(Duration time, boolean steal) {
    RedisCommand take =
        RedisCommand.script(TAKE, catalog.key(purpose)).add(holder).add(time.toMillis());
    return catalog.hint(take.add(steal ? 1 : 0)).number(0) == 1;
  }
}
