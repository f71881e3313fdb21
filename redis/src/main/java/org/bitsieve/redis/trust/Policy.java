package org.bitsieve.redis.trust;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the user has chosen about Redis's durability.
 *
 * @param replicas how many must have each add, or null for all that appear
 * @param checksServers false if a restart or a failover is assumed to lose nothing
 * @param assumedStopped tells by its address whether a server that does not answer has stopped
 */
public record Policy(
    @Nullable Integer replicas, boolean checksServers, Predicate<String> assumedStopped) {
  public static final Policy DEFAULT = new Policy(null, true, address -> false);

  public Policy assumingStopped(Predicate<String> more) {
    return new Policy(replicas, checksServers, assumedStopped.or(more));
  }
}
