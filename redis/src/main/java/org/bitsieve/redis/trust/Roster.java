package org.bitsieve.redis.trust;

import static java.util.stream.Collectors.joining;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.redis.client.NodeInfo;
import org.bitsieve.redis.client.TrustedServers;
import org.jspecify.annotations.Nullable;

/**
 * The processes of Redis that are known to hold every add of a filter. No other is trusted, and no
 * add returns until all of them have it.
 *
 * <p>It is stored with the filter, so it goes back in time with it. But an old roster cannot list a
 * process that started later, which is how a restart from a snapshot shows.
 *
 * @param epoch a random number, which changes whenever the servers are doubted, or taken without
 *     proof
 * @param doubtedId generations up to this id may lack keys
 * @param replicas how many replicas of each primary an add must reach, at least
 * @param fixed whether the user chose that number; otherwise it rises as replicas appear
 * @param shards one for each primary; with none, every server is trusted
 */
public record Roster(
    long epoch, long doubtedId, int replicas, boolean fixed, List<ReplicaSet> shards)
    implements TrustedServers {
  public static final Roster NONE = new Roster(0, 0, 0, false, List.of());

  private static final SecureRandom EPOCHS = new SecureRandom();

  /** A server that each add waits for. It is trusted once its run id is known. */
  record Member(String runId, String address) {
    boolean isIdentified() {
      return !runId.equals(NodeInfo.UNKNOWN) && !address.equals(NodeInfo.UNKNOWN);
    }
  }

  /**
   * A primary, which is the first member, and its replicas.
   *
   * @param history the primary's {@link NodeInfo#history}
   * @param copyMark the primary's {@link NodeInfo#copyMark}
   */
  record ReplicaSet(String history, long copyMark, List<Member> members) {
    /**
     * A run id is not enough: a replica keeps its own when it copies a primary that has restarted
     * from a snapshot. But its history then changes.
     */
    boolean trusts(NodeInfo server) {
      int place = placeOf(server.runId());
      // A primary also begins a new history when its first replica arrives, and some time after its
      // last has left. It then forgets the former one, so only the mark shows a copy in between.
      return place >= 0
          && (server.history().equals(history)
              || server.formerHistory().equals(history)
              || (place == 0 && server.hasNoFormerHistory() && server.copyMark() == copyMark));
    }

    int placeOf(String runId) {
      for (int i = 0; i < members.size() && !runId.equals(NodeInfo.UNKNOWN); i++) {
        if (members.get(i).runId.equals(runId)) {
          return i;
        }
      }
      return -1;
    }

    private String encode() {
      return "\n"
          + history
          + members.stream().map(m -> " " + m.runId + " " + m.address).collect(joining());
    }
  }

  @Nullable ReplicaSet shardOf(NodeInfo server) {
    for (ReplicaSet shard : shards) {
      if (shard.trusts(server)) {
        return shard;
      }
    }
    return null;
  }

  @Override
  public boolean trusts(NodeInfo server) {
    return shards.isEmpty() || shardOf(server) != null;
  }

  /**
   * Tells whether each shard has a trusted primary. Any further primary is a new shard, which can
   * only have got its keys from the others.
   */
  public boolean isAccountedFor(List<NodeInfo> primaries) {
    return !shards.isEmpty()
        && shards.stream().allMatch(s -> primaries.stream().filter(s::trusts).count() == 1);
  }

  /** Tells whether a listed primary may have taken other data since it was listed. */
  public boolean hasChangedData(List<NodeInfo> primaries) {
    return shards.stream()
        .filter(shard -> primaries.stream().noneMatch(shard::trusts))
        .anyMatch(shard -> primaries.stream().anyMatch(p -> shard.placeOf(p.runId()) >= 0));
  }

  @Override
  public List<String> replicasOf(NodeInfo primary) {
    ReplicaSet shard = shardOf(primary);
    if (shard == null || shard.members.size() == 1) {
      return List.of();
    }
    return shard.members.stream()
        .filter(member -> !member.runId.equals(primary.runId()))
        .map(Member::address)
        .toList();
  }

  public Roster withNewEpoch() {
    return new Roster(EPOCHS.nextLong() | 1, doubtedId, replicas, fixed, shards);
  }

  public Roster withShards(List<ReplicaSet> others) {
    return new Roster(epoch, doubtedId, replicas, fixed, others);
  }

  public Roster withReplicas(int count, boolean chosen) {
    return new Roster(epoch, doubtedId, count, chosen, shards);
  }

  public Roster doubting(long id) {
    return new Roster(epoch, id, replicas, fixed, shards);
  }

  /** Returns "" for one that was never stored, which only has a number of replicas. */
  public String encode() {
    if (epoch == 0) {
      return "";
    }
    String head = epoch + " " + doubtedId + " " + replicas + " " + (fixed ? 1 : 0);
    return head + shards.stream().map(ReplicaSet::encode).collect(joining());
  }

  /** The marks are stored apart, as release 0.2 can change no roster that has further words. */
  public String encodeMarks() {
    return shards.stream().allMatch(shard -> shard.copyMark == 0)
        ? ""
        : shards.stream().map(shard -> Long.toString(shard.copyMark)).collect(joining(" "));
  }

  public static Roster decode(String text, String marks, int replicasIfNone) {
    if (text.isEmpty()) {
      return NONE.withReplicas(replicasIfNone, false);
    }
    List<List<String>> lines = text.lines().map(line -> List.of(line.split(" ", -1))).toList();
    List<ReplicaSet> shards = new ArrayList<>();
    for (List<String> words : lines.subList(1, lines.size())) {
      long mark = marks.isEmpty() ? 0 : Long.parseLong(marks.split(" ", -1)[shards.size()]);
      List<Member> members = new ArrayList<>();
      for (int i = 1; i < words.size(); i += 2) {
        members.add(new Member(words.get(i), words.get(i + 1)));
      }
      shards.add(new ReplicaSet(words.get(0), mark, members));
    }
    List<String> head = lines.get(0);
    return new Roster(
        Long.parseLong(head.get(0)),
        Long.parseLong(head.get(1)),
        Integer.parseInt(head.get(2)),
        head.get(3).equals("1"),
        shards);
  }
}
