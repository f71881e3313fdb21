package org.bitsieve.redis.trust;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.bitsieve.redis.client.NodeInfo;
import org.bitsieve.redis.client.RetryingClient;
import org.bitsieve.redis.trust.Roster.Member;
import org.bitsieve.redis.trust.Roster.ReplicaSet;
import org.bitsieve.store.FilterUnavailableException;

/**
 * Keeps a filter from going on without a listed server that may still run. That server has a roster
 * that lists it, so its clients would call every later key absent.
 */
public record Fence(String filter, RetryingClient client, Policy policy, List<NodeInfo> primaries) {
  /** Throws unless each server of a roster is a primary, is a replica of one, or has stopped. */
  public void check(Roster roster) {
    Set<String> addresses = new HashSet<>();
    Set<String> runIds = new HashSet<>();
    for (NodeInfo primary : primaries) {
      addresses.add(primary.address());
      runIds.add(primary.runId());
      for (String replica : primary.replicaAddresses()) {
        addresses.add(replica);
        runIds.add(client.runIdAt(replica));
      }
    }
    for (ReplicaSet shard : roster.shards()) {
      // A cluster does its own fencing: a node that has lost its slots answers no lookup.
      if (roster.shards().size() > 1 && primaries.stream().noneMatch(shard::trusts)) {
        continue;
      }
      shard.members().stream()
          .filter(Member::isIdentified)
          .filter(member -> !runIds.contains(member.runId()))
          .filter(member -> !addresses.contains(member.address()))
          .forEach(this::requireStopped);
    }
  }

  private void requireStopped(Member member) {
    String address = member.address();
    // A client with a time limit does not ask, so to it every server is silent.
    boolean assumed = !client.hasTimeLimit() && policy.assumedStopped().test(address);
    String there = assumed ? client.runIdAt(address) : client.awaitRunIdAt(address);
    String why;
    if (there.equals(member.runId())) {
      why = "still runs; stop it, or make it a replica of the primary and wait until it is in step";
    } else if (there.equals(NodeInfo.UNKNOWN) && !assumed) {
      why =
          "does not answer; make sure that it has stopped, and then say so with --stopped "
              + address
              + " or RedisFilters.assumingStopped";
    } else {
      return;
    }
    String text =
        "%s cannot go on without the Redis at %s, whose clients would miss later keys. That server %s";
    throw new FilterUnavailableException(text.formatted(filter, address, why), null);
  }
}
