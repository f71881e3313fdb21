package org.bitsieve.redis.client;

import java.util.List;

/** Which primaries may answer a command, and which replicas must have each write. */
public interface TrustedServers {
  boolean trusts(NodeInfo primary);

  /** Returns how many replicas of each primary a write must reach, at least. */
  int replicas();

  /** Returns the addresses that must have each write that this primary takes. */
  List<String> replicasOf(NodeInfo primary);
}
