/**
 * A server for programs written against RedisBloom. Start at {@link org.bitsieve.server.Server}.
 *
 * <p>Inside, a {@code Connection} feeds bytes to its {@code Session}, which runs each {@code
 * Command} in the {@code Lane} that suits it. Lookups read the {@code Keyspace} and the {@code
 * ServedFiles} with no lock. The one {@code Writer} makes every {@code Change}, and its replies
 * leave only once the {@code Journal} is synced.
 */
@NullMarked
package org.bitsieve.server;

import org.jspecify.annotations.NullMarked;
