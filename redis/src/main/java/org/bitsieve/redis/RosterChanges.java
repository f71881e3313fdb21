package org.bitsieve.redis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.bitsieve.redis.Roster.Member;
import org.bitsieve.redis.Roster.Shard;

/**
 * Works out what a {@link Roster} should be, given the primaries as they are now.
 *
 * @param runIdAt gives the {@link Peer#runId} at an address
 * @param listsServers false to follow only the number of replicas
 */
record RosterChanges(List<Server> primaries, UnaryOperator<String> runIdAt, boolean listsServers) {
  /** Returns a roster of a new epoch, which takes the servers as they are, without proof. */
  Roster renew(Roster old) {
    return follow(old.withNewEpoch().withShards(List.of()));
  }

  /** Returns the roster with the servers that have joined, and without those that have ended. */
  Roster follow(Roster old) {
    int fewest =
        primaries.stream().mapToInt(primary -> primary.replicaAddresses().size()).min().orElse(0);
    Roster counted = old.fixed() ? old : old.withReplicas(Math.max(old.replicas(), fewest), false);
    if (!listsServers) {
      return counted;
    }
    List<Shard> attached = primaries.stream().map(primary -> attached(primary, counted)).toList();
    List<Shard> shards = new ArrayList<>();
    for (int i = 0; i < primaries.size(); i++) {
      Server primary = primaries.get(i);
      List<Member> members = new ArrayList<>(attached.get(i).members());
      for (Member member : membersBefore(primary, old)) {
        if (isAway(member, primary, attached) && mayReturn(member, primary, counted)) {
          members.add(member);
        }
      }
      members.subList(1, members.size()).sort(Comparator.comparing(Member::address));
      shards.add(new Shard(primary.history(), primary.copyMark(), members));
    }
    // In one order, so that clients that see the same servers do not undo each other's changes.
    shards.sort(Comparator.comparing(Shard::history));
    return counted.withShards(shards);
  }

  private static List<Member> membersBefore(Server primary, Roster old) {
    Shard shard = old.shardOf(primary);
    return shard == null ? List.of() : shard.members();
  }

  private Shard attached(Server primary, Roster old) {
    List<Member> before = membersBefore(primary, old);
    List<Member> members = new ArrayList<>();
    members.add(
        before.stream()
            .filter(member -> member.runId().equals(primary.runId()))
            .findFirst()
            .orElse(new Member(primary.runId(), primary.address())));
    // Where the user requires only some of the replicas, no one of them is sure to have every add.
    if (!old.fixed() || primary.replicaAddresses().size() <= old.replicas() || before.size() > 1) {
      for (String address : primary.replicaAddresses()) {
        String runId = runIdAt.apply(address);
        boolean known = !runId.equals(Peer.NOBODY) && !runId.equals(Server.UNKNOWN);
        members.add(
            known
                ? new Member(runId, address)
                : before.stream()
                    .filter(member -> member.address().equals(address))
                    .findFirst()
                    .orElse(new Member(Server.UNKNOWN, address)));
      }
    }
    return new Shard(primary.history(), primary.copyMark(), members);
  }

  /** Tells whether a member that could be believed is neither attached nor replaced in place. */
  private static boolean isAway(Member member, Server primary, List<Shard> attached) {
    return !member.runId().equals(Server.UNKNOWN)
        && !primary.replicaAddresses().contains(member.address())
        && attached.stream().allMatch(shard -> shard.placeOf(member.runId()) < 0);
  }

  /**
   * A member that is cut off keeps a roster that lists it, and would be believed if it were
   * promoted. So adds go on without it only once it has ended and another has taken its place.
   */
  private boolean mayReturn(Member member, Server primary, Roster roster) {
    if (primary.replicaAddresses().size() < roster.replicas()) {
      return true;
    }
    if (member.address().equals(Server.UNKNOWN)) {
      return false;
    }
    String there = runIdAt.apply(member.address());
    return there.equals(Server.UNKNOWN) || there.equals(member.runId());
  }

  /** Returns the new roster with its new replicas waited for, but not yet believed. */
  Roster onProbation(Roster next, Roster old) {
    List<Shard> shards = new ArrayList<>();
    for (Shard shard : next.shards()) {
      List<Member> members = new ArrayList<>(shard.members());
      List<Member> before =
          primaries.stream()
              .filter(primary -> next.epoch() == old.epoch() && shard.believes(primary))
              .flatMap(primary -> membersBefore(primary, old).stream())
              .toList();
      members
          .subList(1, members.size())
          .replaceAll(
              member ->
                  before.stream().anyMatch(known -> known.runId().equals(member.runId()))
                      ? member
                      : new Member(Server.UNKNOWN, member.address()));
      shards.add(new Shard(shard.history(), shard.copyMark(), members));
    }
    return next.withShards(shards);
  }
}
