package org.bitsieve.redis;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.bitsieve.redis.Roster.Member;
import org.bitsieve.redis.Roster.Shard;
import org.bitsieve.store.FilterUnavailableException;

/**
 * Keeps a filter from going on without a listed server that may still run. That server has a roster
 * that lists it, so its clients would call every later key absent.
 */
final class Fence {
  private static final long PAUSE_NANOS = 20_000_000;

  private final Catalog catalog;
  private final List<Server> primaries;

  Fence(Catalog catalog, List<Server> primaries) {
    this.catalog = catalog;
    this.primaries = primaries;
  }

  /** Throws unless each server of a roster is a primary, is a replica of one, or has stopped. */
  void check(Roster roster) {
    Set<String> addresses = new HashSet<>();
    Set<String> runIds = new HashSet<>();
    for (Server primary : primaries) {
      addresses.add(primary.address());
      runIds.add(primary.runId());
      for (String replica : primary.replicaAddresses()) {
        addresses.add(replica);
        runIds.add(catalog.link.runIdAt(replica));
      }
    }
    for (Shard shard : roster.shards()) {
      // A cluster does its own fencing: a node that has lost its slots answers no lookup.
      if (roster.shards().size() > 1 && primaries.stream().noneMatch(shard::believes)) {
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
    // An impatient link does not ask, so to it every server is silent.
    boolean asks = !catalog.link.isImpatient();
    boolean assumed = asks && catalog.policy.assumedStopped().test(address);
    String there = asks && !assumed ? awaitRunIdAt(address) : catalog.link.runIdAt(address);
    if (there.equals(member.runId())) {
      throw refusal(
          address,
          "still runs; stop it, or make it a replica of the primary and wait until it is in step");
    }
    if (there.equals(Server.UNKNOWN) && !assumed) {
      throw refusal(
          address,
          "does not answer; make sure that it has stopped, and then say so with --stopped "
              + address
              + " or RedisFilters.assumingStopped");
    }
  }

  private String awaitRunIdAt(String address) {
    long deadline = System.nanoTime() + catalog.link.timeout().toNanos();
    String there = catalog.link.runIdAt(address);
    while (there.equals(Server.UNKNOWN)
        && System.nanoTime() - deadline < 0
        && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(PAUSE_NANOS);
      there = catalog.link.runIdAt(address);
    }
    return there;
  }

  private FilterUnavailableException refusal(String address, String stateAndRemedy) {
    return new FilterUnavailableException(
        catalog
            + " cannot go on without the Redis at "
            + address
            + ", whose clients would miss later keys. That server "
            + stateAndRemedy,
        null);
  }
}
