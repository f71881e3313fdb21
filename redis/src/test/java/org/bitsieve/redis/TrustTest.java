package org.bitsieve.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.guard.Write;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.redis.RedisFilters.Adds;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.Workspace;
import org.bitsieve.testing.Programs;
import org.bitsieve.testing.RedisServer;
import org.bitsieve.testing.RespClient;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Which servers are trusted after restarts and failovers. */
class TrustTest extends RedisTest {
  /** The rule that docs/redis.md gives. */
  private static final String NEEDED =
      "~bitsieve:* +info +client|info +cluster|nodes +asking +wait +eval +time +bitfield +bitfield_ro"
          + " +bitcount +bitop +get +set +psetex +getrange +setrange +del +exists +xtrim +hget +hmget"
          + " +hset +hdel +hexists +hincrby +hscan +xadd +xrange +xrevrange";

  private RedisServer primary;
  private RedisFilters redis;

  @BeforeEach
  void start() throws IOException {
    primary = own(RedisServer.withSnapshots(dir));
    redis = connect(primary.url());
  }

  private SharedBloomFilter open(RedisServer server) {
    return connect(server.url()).open("f");
  }

  private static void assertDoubted(SharedBloomFilter filter) {
    assertThatThrownBy(() -> filter.mightContain(2))
        .isInstanceOf(FilterUnavailableException.class)
        .hasMessageContainingAll("may have lost keys", "publish", "trust");
    assertThatThrownBy(() -> filter.add(3)).hasMessageContaining("may have lost keys");
  }

  /** Key 1 is in the snapshot, and key 2 is not. */
  private SharedBloomFilter addAroundASnapshot() throws IOException {
    SharedBloomFilter filter = create(redis, "f", 1000, 1e-6);
    filter.add(1);
    primary.call("SAVE");
    filter.add(2);
    return filter;
  }

  private void promote(RedisServer replica) throws IOException {
    // Closed later, the client would spend its timeout on a last report to the dead primary.
    redis.close();
    primary.close();
    replica.call("REPLICAOF", "NO", "ONE");
  }

  @Test
  void aRestartIsAnErrorUntilTheFilterIsPublishedAgain() throws IOException {
    SharedBloomFilter filter = addAroundASnapshot();
    primary.crash();

    assertDoubted(filter);
    assertDoubted(open(primary));
    assertThatThrownBy(() -> redis.create("f", 1000, 1e-6)).hasMessageContaining("already exists");
    assertThatThrownBy(() -> filter.download(Workspace.defaults()))
        .hasMessageContaining("may have lost keys");
    assertThatThrownBy(() -> filter.save(dir.resolve("copy")))
        .hasMessageContaining("may have lost keys");
    assertThat(filter.salvage(Workspace.defaults()).mightContain(1)).isTrue();
    assertThatThrownBy(() -> redis.publish("f", file(1000, range(0, 1)), Adds.PROTECT))
        .hasMessageContaining("taken adds");
    assertDoubted(open(primary));
    redis.publish("f", file(1000, range(0, 5)), Adds.DROP);
    assertThat(present(filter, range(0, 10))).isEqualTo(5);
  }

  @Test
  void trustHoldsUntilTheNextRestart() throws IOException {
    SharedBloomFilter filter = addAroundASnapshot();
    primary.call("SAVE");
    primary.crash();
    redis.trust("f");

    assertThat(present(filter, range(0, 10))).isEqualTo(2);
    primary.call("SAVE");
    primary.crash();
    assertDoubted(filter);
  }

  @Test
  void aReplacementThatARestartInterruptedCannotBeCommitted() throws IOException {
    Replacement replacement = redis.begin("f", 1000, 1e-6, KeyHasher.DEFAULT);
    primary.call("SAVE");
    replacement.add(range(0, 5));
    primary.crash();

    assertThatThrownBy(replacement::commit).hasMessageContaining("may have lost keys");
    redis.publish("f", file(1000, range(0, 5)), Adds.PROTECT);
    assertThat(present(open(primary), range(0, 10))).isEqualTo(5);
  }

  @Test
  void aReplicaThatAppearsLaterIsWaitedForAndThenTrusted() throws IOException {
    SharedBloomFilter filter = addAroundASnapshot();
    RedisServer replica = own(primary.replica(dir));
    Programs.await(
        "the replica to count", () -> open(primary).mightContain(1) && filter.replicas() == 1);
    replica.freeze();
    assertThatThrownBy(() -> filter.add(4)).hasMessageContaining("0 of the 1 replicas");
    replica.resume();
    eventually(() -> filter.add(5));
    promote(replica);

    assertThat(present(open(replica), new long[] {1, 2, 5})).isEqualTo(3);
  }

  @Test
  void aReplicaThatCopiedARestartedPrimaryIsNotTrusted() throws IOException {
    RedisServer replica = own(primary.replica(dir));
    addAroundASnapshot();
    primary.crash();
    primary.awaitReplica(replica);
    promote(replica);

    assertDoubted(open(replica));
  }

  /** Makes the primary copy a server that lacks key 2, and promotes it again. */
  private void goBackInTime() throws IOException {
    RedisServer older = own(primary.replica(dir));
    older.call("REPLICAOF", "NO", "ONE");
    open(primary).add(2);
    primary.call("REPLICAOF", "127.0.0.1", "" + older.port());
    older.awaitReplica(primary);
    primary.call("REPLICAOF", "NO", "ONE");
  }

  /** A primary with no replicas takes a new replication id, and forgets its former one. */
  private static void expireBacklog(RedisServer server) throws IOException {
    server.call("CONFIG", "SET", "repl-backlog-ttl", "1");
    Programs.await(
        "the backlog to expire",
        () -> server.call("INFO", "replication").contains("master_replid2:" + "0".repeat(40)));
  }

  @Test
  void aPrimaryThatCopiedOlderDataIsNotTrustedEvenIfNoClientSawIt() throws IOException {
    redis.requiringReplicas(0).create("f", 1000, 1e-6);
    goBackInTime();
    expireBacklog(primary);

    assertDoubted(open(primary));
  }

  @Test
  void distrustOutlastsEverySignOfItsCause() throws IOException {
    redis.requiringReplicas(0).create("f", 1000, 1e-6);
    // It then loads as many keys at its start as it will copy later.
    primary.call("SAVE");
    primary.crash();
    redis.trust("f");
    goBackInTime();
    assertDoubted(open(primary));
    expireBacklog(primary);
    primary.call("CONFIG", "RESETSTAT");

    assertDoubted(open(primary));
    redis.trust("f");
    assertThat(open(primary).add(4)).isTrue();
  }

  @Test
  void aPromotedReplicaIsStillTrustedWhenItsBacklogExpires() throws IOException {
    RedisServer replica = own(primary.replica(dir));
    addAroundASnapshot();
    promote(replica);
    assertThat(open(replica).mightContain(2)).isTrue();
    expireBacklog(replica);

    assertThat(open(replica).mightContain(2)).isTrue();
  }

  @Test
  void aClientOfADemotedPrimaryIsRefused() throws IOException {
    RedisServer replica = own(primary.replica(dir));
    addAroundASnapshot();
    redis.close();
    SharedBloomFilter filter = openWithShortTimeout(primary.url() + "?timeout=3s");
    eventually(() -> filter.add(3));
    replica.call("REPLICAOF", "NO", "ONE");
    primary.call("REPLICAOF", "127.0.0.1", "" + replica.port());
    assertThatThrownBy(() -> filter.add(4)).hasMessageContaining("connect to its primary");
    eventually(() -> open(replica).add(4));
    primary.call("REPLICAOF", "NO", "ONE");
    replica.call("REPLICAOF", "127.0.0.1", "" + primary.port());

    assertThat(eventually(() -> filter.add(5) || filter.mightContain(5))).isTrue();
  }

  @Test
  void aTimeoutOfTheLastRetryDoesNotHideTheCause() throws Exception {
    redis.create("f", 1000, 1e-6);
    SharedBloomFilter filter = openWithShortTimeout(primary.url() + "?timeout=6s");
    RespClient watcher = own(new RespClient(primary.port()));
    watcher.call("CONFIG", "RESETSTAT");
    primary.call("REPLICAOF", "127.0.0.1", "" + Programs.freePort());
    CompletableFuture<Boolean> add = CompletableFuture.supplyAsync(() -> filter.add(4));
    // Each retry connects anew after a pause of 50 ms, so by then half of the timeout is over.
    Programs.await(
        "the late retries",
        () -> add.isDone() || infoField(watcher, "total_connections_received:") > 70);
    watcher.call("CLIENT", "PAUSE", "3000");

    assertThatThrownBy(add::join).hasMessageContaining("connect to its primary");
  }

  @Test
  void aFilterOfReleaseOneIsTrustedOnTheServerWhereItIsFirstSeen() throws IOException {
    addAroundASnapshot();
    primary.call("HDEL", "bitsieve:manifest:f", "servers");
    primary.call("SAVE");
    SharedBloomFilter filter = open(primary);
    assertThat(filter.mightContain(2)).isTrue();
    primary.crash();

    assertDoubted(filter);
    assertDoubted(open(primary));
  }

  @Test
  void aServerThatHidesItsRunIdNeedsAnOptOut() throws IOException {
    primary.call("ACL", "SETUSER", "default", "-@dangerous");

    assertThatThrownBy(() -> connect(primary.url()).create("f", 10, 0.01))
        .hasMessageContainingAll("run_id", "assumeNoDataLoss");
    SharedBloomFilter filter =
        create(connect(primary.url() + "?assumeNoDataLoss=true"), "f", 10, 0.01);
    assertThat(filter.add(1) && filter.mightContain(1)).isTrue();
    assertGuards(connect(primary.url()).assumingNoDataLoss());
  }

  @Test
  void theDocumentedCommandsAreEnough() throws IOException {
    own(primary.replica(dir));
    primary.call(("ACL SETUSER app on >pw " + NEEDED).split(" ", -1));
    RedisFilters app = connect(primary.url().replace("//", "//app:pw@"));
    app.publish("f", file(1000, range(0, 5)), Adds.PROTECT);
    app.publish("f", file(1000, range(0, 5)), Adds.PROTECT);
    app.open("f").add(5);

    assertThat(present(app.open("f").download(Workspace.defaults()), range(0, 10))).isEqualTo(6);
    assertGuards(app);
  }

  private void assertGuards(RedisFilters filters) {
    CacheGuard guard =
        own(CacheGuard.shared(sink -> {}, filters.guardStore("g")).fpp(1e-6).audit(0).start());
    guard.ready().join();
    try (Write write = guard.beginWrite()) {
      write.record(1);
    }
    guard.rebuild().join();

    assertThat(guard.get(1, () -> Optional.of("row"))).isPresent();
    assertThat(guard.get(2, () -> Optional.of("row"))).isEmpty();
  }

  @Test
  void aReplicaThatMissedAFlushIsNotTrustedByAClientThatSawIt() throws IOException {
    RedisServer replica = own(primary.replica(dir));
    SharedBloomFilter filter = addAroundASnapshot();
    replica.call("REPLICAOF", "NO", "ONE");
    primary.call("FLUSHALL");
    connect(primary.url()).publish("f", file(1000, range(9, 10)), Adds.DROP);
    assertThat(filter.mightContain(9)).isTrue();
    primary.close();
    // The old address now leads to the old replica.
    replica.call("CONFIG", "SET", "port", "" + primary.port());

    assertDoubted(filter);
    assertDoubted(open(primary));
    own(primary.replica(dir));
    connect(primary.url()).publish("f", file(1000, range(9, 10)), Adds.DROP);
    assertThat(filter.mightContain(9)).isTrue();
  }
}
