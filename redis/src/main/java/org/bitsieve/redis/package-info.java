/**
 * A Bloom filter that many processes share through plain Redis. Start at {@link
 * org.bitsieve.redis.RedisFilters}.
 */
@NullMarked
package org.bitsieve.redis;

import org.jspecify.annotations.NullMarked;
