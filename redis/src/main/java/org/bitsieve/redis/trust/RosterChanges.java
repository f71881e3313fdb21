package org.bitsieve.redis.trust;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.bitsieve.redis.client.NodeInfo;
import org.bitsieve.redis.trust.Roster.Member;
import org.bitsieve.redis.trust.Roster.ReplicaSet;

/**
 * Works out what a {@link Roster} should be, given the primaries as they are now.
 *
 * @param runIdAt gives the run id at an address, which may be STOPPED or UNKNOWN
 * @param listsServers false to follow only the number of replicas
 */
public record RosterChanges(
    List<NodeInfo> primaries, UnaryOperator<String> runIdAt, boolean listsServers) {
  /** Returns a roster of a new epoch, which takes the servers as they are, without proof. */
  public Roster renew(Roster old) {
    return follow(old.withNewEpoch().withShards(List.of()));
  }

  /** Returns the roster with the servers that have joined, and without those that have ended. */
  public Roster follow(Roster old) {
    int fewest =
        primaries.stream().mapToInt(primary -> primary.replicaAddresses().size()).min().orElse(0);
    Roster counted = old.fixed() ? old : old.withReplicas(Math.max(old.replicas(), fewest), false);
    if (!listsServers) {
      return counted;
    }
    List<ReplicaSet> attached =
        primaries.stream().map(primary -> attached(primary, counted)).toList();
    List<ReplicaSet> shards = new ArrayList<>();
    for (int i = 0; i < primaries.size(); i++) {
      NodeInfo primary = primaries.get(i);
      List<Member> members = new ArrayList<>(attached.get(i).members());
      for (Member member : membersBefore(primary, old)) {
        if (isAway(member, primary, attached) && mayReturn(member, primary, counted)) {
          members.add(member);
        }
      }
      members.subList(1, members.size()).sort(Comparator.comparing(Member::address));
      shards.add(new ReplicaSet(primary.history(), primary.copyMark(), members));
    }
    // In one order, so that clients that see the same servers do not undo each other's changes.
    shards.sort(Comparator.comparing(ReplicaSet::history));
    return counted.withShards(shards);
  }

  private static List<Member> membersBefore(NodeInfo primary, Roster old) {
    ReplicaSet shard = old.shardOf(primary);
    return shard == null ? List.of() : shard.members();
  }

  private ReplicaSet attached(NodeInfo primary, Roster old) {
    List<Member> before = membersBefore(primary, old);
    List<Member> members = new ArrayList<>();
    members.add(find(before, Member::runId, new Member(primary.runId(), primary.address())));
    // Where the user requires only some of the replicas, no one of them is sure to have every add.
    if (!old.fixed() || primary.replicaAddresses().size() <= old.replicas() || before.size() > 1) {
      for (String address : primary.replicaAddresses()) {
        String runId = runIdAt.apply(address);
        boolean known = !runId.equals(NodeInfo.STOPPED) && !runId.equals(NodeInfo.UNKNOWN);
        Member unknown = new Member(NodeInfo.UNKNOWN, address);
        members.add(known ? new Member(runId, address) : find(before, Member::address, unknown));
      }
    }
    return new ReplicaSet(primary.history(), primary.copyMark(), members);
  }

  /** Returns the listed member that has the same property as this one, or else this one. */
  private static Member find(List<Member> listed, Function<Member, String> property, Member like) {
    String value = property.apply(like);
    return listed.stream().filter(m -> property.apply(m).equals(value)).findFirst().orElse(like);
  }

  /** Tells whether a member that could be trusted is neither attached nor replaced in place. */
  private static boolean isAway(Member member, NodeInfo primary, List<ReplicaSet> attached) {
    return !member.runId().equals(NodeInfo.UNKNOWN)
        && !primary.replicaAddresses().contains(member.address())
        && attached.stream().allMatch(shard -> shard.placeOf(member.runId()) < 0);
  }

  /**
   * A member that is cut off keeps a roster that lists it, and would be trusted if it were
   * promoted. So adds go on without it only once it has ended and another has taken its place.
   */
  private boolean mayReturn(Member member, NodeInfo primary, Roster roster) {
    if (primary.replicaAddresses().size() < roster.replicas()) {
      return true;
    }
    if (member.address().equals(NodeInfo.UNKNOWN)) {
      return false;
    }
    String there = runIdAt.apply(member.address());
    return there.equals(NodeInfo.UNKNOWN) || there.equals(member.runId());
  }

  /** Returns the new roster with its new replicas waited for, but not yet trusted. */
  public Roster withNewReplicasUntrusted(Roster next, Roster old) {
    List<ReplicaSet> shards = new ArrayList<>();
    for (ReplicaSet shard : next.shards()) {
      List<String> before =
          primaries.stream()
              .filter(primary -> next.epoch() == old.epoch() && shard.trusts(primary))
              .flatMap(primary -> membersBefore(primary, old).stream().map(Member::runId))
              .toList();
      List<Member> members = new ArrayList<>(shard.members());
      members
          .subList(1, members.size())
          .replaceAll(
              m -> before.contains(m.runId()) ? m : new Member(NodeInfo.UNKNOWN, m.address()));
      shards.add(new ReplicaSet(shard.history(), shard.copyMark(), members));
    }
    return next.withShards(shards);
  }
}
