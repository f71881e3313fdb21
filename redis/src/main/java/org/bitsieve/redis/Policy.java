package org.bitsieve.redis;

import org.jspecify.annotations.Nullable;

/**
 * What the user has chosen about Redis's durability.
 *
 * @param replicas how many must have each add, or null for all that appear
 * @param checksServers false if a restart or a failover is assumed to lose nothing
 */
record Policy(@Nullable Integer replicas, boolean checksServers) {
  static final Policy DEFAULT = new Policy(null, true);
}
