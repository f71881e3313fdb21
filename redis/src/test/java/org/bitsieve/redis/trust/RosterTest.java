package org.bitsieve.redis.trust;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bitsieve.redis.client.NodeInfo;
import org.bitsieve.redis.client.NodeInfo.Replica;
import org.junit.jupiter.api.Test;

/** A server's run id is a letter, and its address is that letter and ":1". */
class RosterTest {
  private static final String ZEROS = "0".repeat(40);

  /** The run ids at the addresses where the usual one does not answer. */
  private final Map<String, String> answers = new HashMap<>();

  private static NodeInfo server(
      String runId, String history, String former, long mark, String... replicas) {
    List<Replica> attached =
        Stream.of(replicas).map(id -> new Replica(id + ":1", 1, 0, true)).toList();
    return new NodeInfo(runId, runId + ":1", true, history, former, mark, attached);
  }

  private static NodeInfo primary(String runId, String... replicas) {
    return server(runId, "h", ZEROS, 0, replicas);
  }

  private static NodeInfo promoted(String runId, String... replicas) {
    return server(runId, "new", "h", 7, replicas);
  }

  private RosterChanges seeing(NodeInfo... primaries) {
    return new RosterChanges(
        List.of(primaries), at -> answers.getOrDefault(at, at.replace(":1", "")), true);
  }

  private Roster rosterOf(NodeInfo... primaries) {
    return seeing(primaries).renew(Roster.NONE);
  }

  @Test
  void trustsItsPrimaryAndAPromotedReplicaButNoOtherProcess() {
    Roster roster = rosterOf(primary("a", "b"));

    assertThat(roster.trusts(primary("a"))).isTrue();
    assertThat(roster.trusts(promoted("b"))).isTrue();
    assertThat(roster.trusts(primary("restarted"))).isFalse();
    assertThat(roster.trusts(promoted("c"))).isFalse();
  }

  @Test
  void doesNotTrustAReplicaThatCopiedAnotherHistory() {
    Roster roster = rosterOf(primary("a", "b"));

    assertThat(roster.trusts(server("b", "new", "other", 0))).isFalse();
    assertThat(roster.trusts(server("b", "new", ZEROS, 0))).isFalse();
  }

  @Test
  void trustsAPrimaryWithANewHistoryOnlyIfItCannotHaveCopiedData() {
    Roster roster = rosterOf(primary("a"));

    assertThat(roster.trusts(server("a", "new", ZEROS, 0))).isTrue();
    assertThat(roster.trusts(server("a", "new", ZEROS, 1))).isFalse();
    assertThat(roster.trusts(server("a", "new", "other", 0))).isFalse();
  }

  @Test
  void tellsChangedDataFromAServerThatItDoesNotList() {
    Roster roster = rosterOf(primary("a"));

    assertThat(roster.hasChangedData(List.of(server("a", "new", ZEROS, 1)))).isTrue();
    assertThat(roster.hasChangedData(List.of(primary("a")))).isFalse();
    assertThat(roster.hasChangedData(List.of(primary("z")))).isFalse();
  }

  @Test
  void needsExactlyOneTrustedPrimaryForEachShard() {
    NodeInfo a = primary("a", "b");
    NodeInfo x = server("x", "g", ZEROS, 0);
    Roster roster = rosterOf(a, x);

    assertThat(roster.isAccountedFor(List.of(x, promoted("b")))).isTrue();
    assertThat(roster.isAccountedFor(List.of(a, x, server("y", "f", ZEROS, 0)))).isTrue();
    assertThat(roster.isAccountedFor(List.of(a))).isFalse();
    assertThat(roster.isAccountedFor(List.of(a, x, promoted("b")))).isFalse();
    assertThat(Roster.NONE.isAccountedFor(List.of(a))).isFalse();
  }

  @Test
  void doesNotDependOnTheOrderOfThePrimariesOrReplicas() {
    NodeInfo x = server("x", "g", ZEROS, 0);

    assertThat(rosterOf(primary("a", "b", "c"), x).shards())
        .isEqualTo(rosterOf(x, primary("a", "c", "b")).shards());
  }

  @Test
  void waitsForANewReplicaBeforeItTrustsIt() {
    Roster old = rosterOf(primary("a", "b"));
    NodeInfo now = primary("a", "b", "c");
    Roster next = seeing(now).follow(old);
    Roster first = seeing(now).withNewReplicasUntrusted(next, old);

    assertThat(first.replicasOf(now)).containsExactly("b:1", "c:1");
    assertThat(first.replicas()).isEqualTo(2);
    assertThat(first.trusts(promoted("b"))).isTrue();
    assertThat(first.trusts(promoted("c"))).isFalse();
    assertThat(next.trusts(promoted("c"))).isTrue();
  }

  @Test
  void waitsForAReplicaThatHidesItsRunIdButNeverTrustsIt() {
    answers.put("b:1", NodeInfo.UNKNOWN);
    Roster roster = rosterOf(primary("a", "b"));

    assertThat(roster.replicasOf(primary("a"))).containsExactly("b:1");
    assertThat(roster.trusts(promoted("b"))).isFalse();
    assertThat(roster.trusts(promoted(NodeInfo.UNKNOWN))).isFalse();
  }

  @Test
  void doesNotTrustAReplicaThatAddsDidNotWaitFor() {
    Roster roster = seeing(primary("a", "b")).renew(Roster.NONE.withReplicas(0, true));

    assertThat(roster.replicas()).isZero();
    assertThat(roster.replicasOf(primary("a", "b"))).isEmpty();
    assertThat(roster.isAccountedFor(List.of(promoted("b")))).isFalse();
  }

  @Test
  void dropsAReplicaOnlyOnceItHasEndedAndAnotherHasItsPlace() {
    Roster old = rosterOf(primary("a", "b"));
    NodeInfo alone = primary("a");
    NodeInfo replaced = primary("a", "c");

    assertThat(seeing(replaced).follow(old).replicasOf(replaced)).containsExactly("b:1", "c:1");
    answers.put("b:1", NodeInfo.UNKNOWN);
    assertThat(seeing(replaced).follow(old).replicasOf(replaced)).containsExactly("b:1", "c:1");
    for (String ended : List.of(NodeInfo.STOPPED, "restarted")) {
      answers.put("b:1", ended);
      assertThat(seeing(alone).follow(old).replicasOf(alone)).containsExactly("b:1");
      assertThat(seeing(replaced).follow(old).replicasOf(replaced)).containsExactly("c:1");
    }
  }

  @Test
  void afterAFailoverWaitsForTheOldPrimaryAndFollowsTheNewHistory() {
    Roster roster = seeing(promoted("b")).follow(rosterOf(primary("a", "b")));

    assertThat(roster.replicasOf(promoted("b"))).containsExactly("a:1");
    assertThat(roster.trusts(server("b", "later", ZEROS, 7))).isTrue();
    assertThat(roster.trusts(primary("a"))).isFalse();
  }

  @Test
  void keepsItsEpochUntilItIsRenewed() {
    RosterChanges changes = seeing(primary("a", "b"));
    Roster roster = changes.renew(Roster.NONE);

    assertThat(changes.follow(roster)).isEqualTo(roster);
    assertThat(changes.renew(roster).epoch()).isNotIn(0L, roster.epoch());
  }

  @Test
  void readsAndWritesItsStoredForm() {
    String text = "-77 5 1 1\nh a a:1 - b:1\ng x x:1";
    Roster roster = Roster.decode(text, "0 9", 0);

    assertThat(roster.doubtedId()).isEqualTo(5);
    assertThat(roster.replicasOf(primary("a"))).containsExactly("b:1");
    assertThat(roster.trusts(server("x", "new", ZEROS, 9))).isTrue();
    assertThat(List.of(roster.encode(), roster.encodeMarks())).containsExactly(text, "0 9");
    // Release 0.2 stored no marks, and 0.1 only a number of replicas.
    assertThat(Roster.decode(text, "", 0).encodeMarks()).isEmpty();
    assertThat(Roster.decode("", "", 2)).isEqualTo(Roster.NONE.withReplicas(2, false));
  }
}
