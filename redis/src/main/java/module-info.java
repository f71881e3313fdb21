import org.jspecify.annotations.NullMarked;

/** A Bloom filter shared through Redis. Start at {@link org.bitsieve.redis.RedisFilters}. */
@NullMarked
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"}) // Lettuce is one.
module org.bitsieve.redis {
  requires transitive org.bitsieve;
  requires transitive lettuce.core;

  exports org.bitsieve.redis;
}
