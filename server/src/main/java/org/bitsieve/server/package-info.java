/**
 * A server for programs written against RedisBloom. Start at {@link org.bitsieve.server.Server}.
 *
 * <p>Inside, a {@code session} reads {@code resp} requests and runs each {@code command} on the
 * thread that suits it. Lookups read the {@code keyspace} with no lock. One writer makes every
 * change, and its replies leave only once the {@code journal} is synced.
 */
@NullMarked
package org.bitsieve.server;

import org.jspecify.annotations.NullMarked;
