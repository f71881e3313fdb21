package org.bitsieve.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.testing.Programs;
import org.bitsieve.testing.RespClient;
import org.junit.jupiter.api.Test;

class CommandsTest extends ServerTest {
  @Test
  void takesInlineCommandsAndBinaryNames() throws IOException {
    client.write("\r\nPING\nbf.add \"a\\x00 \\\"\" 'it\\'s'\r\n");
    client.send("BF.EXISTS", "a\0 \"", "it's");
    client.send("BF.ADD", new byte[] {-1}, new byte[] {-2});
    client.send("BF.EXISTS", new byte[] {-2}, new byte[] {-2});
    assertThat(client.rest()).isEqualTo("+PONG\r\n:1\r\n:1\r\n:1\r\n:0\r\n");
  }

  @Test
  void aClientsTextCannotForgeAReply() throws IOException {
    client.send("x\r\n+OK", "\r\n:1");
    client.send("CLIENT", "SETNAME", "a\nid=1");
    assertThat(client.rest()).hasLineCount(2).startsWith("-ERR unknown command 'x  +OK'");
  }

  @Test
  void aWebPagesRequestRunsNothing() throws IOException {
    call("BF.ADD ids a");
    try (RespClient browser = connect()) {
      assertThat(browser.write("POST / HTTP/1.1\r\n\r\nFLUSHALL\r\n").rest()).isEmpty();
    }
    expect("DBSIZE -> :1");
  }

  @Test
  void needsThePasswordFirst() throws IOException {
    password = "secret";
    restart();
    expect(
        """
        BF.EXISTS ids a -> -NOAUTH ...
        HELLO 3 -> -NOAUTH ...
        MULTI -> -NOAUTH ...
        AUTH secre -> -WRONGPASS ...
        AUTH other secret -> -WRONGPASS ...
        HELLO 4 AUTH default secret -> -NOPROTO ...
        HELLO 3 AUTH default secret SETNAME me -> %7 ...
        CLIENT GETNAME -> $2 me
        SELECT 16 -> -ERR DB index is out of range
        BF.EXISTS ids a -> #f
        """);
    try (RespClient stranger = connect()) {
      assertThat(stranger.write("*1\r\n$70000\r\n").reply()).contains("needs AUTH");
    }
  }

  @Test
  void insertCreatesAsAsked() throws IOException {
    expect(
        """
        BF.INSERT a NOCREATE ITEMS x -> -ERR not found
        BF.INSERT a ERROR 2 ITEMS x -> -Bad error rate
        BF.INSERT a CAPACITY 5 ITEMS -> -ERR wrong number ...
        BF.INSERT a CAPACITY 2 ERROR 1e-9 EXPANSION 4 NONSCALING ITEMS x y z -> *3 :1 :1 -ERR non scaling filter is full
        BF.RESERVE b 1e-30 100 -> -ERR a rate of ... is impossible ...
        BF.RESERVE b 0.01 9000000000000000000 -> -ERR ...
        DBSIZE -> :1
        """);
  }

  @Test
  void growsWithoutLosingAnItemOrItsRate() throws IOException {
    call("BF.RESERVE ids 0.01 10 EXPANSION 1");
    client.call("BF.MADD", "ids", items(0, 100_000));
    assertThat(client.countPresent("ids", items(0, 100_000))).isEqualTo(100_000);
    // 1% of the probes and six standard deviations.
    assertThat(client.countPresent("ids", items(-100_000, 0))).isLessThan(1190);
  }

  @Test
  void mergesFiltersThatWereReservedAlike() throws IOException {
    expect(
        """
        BF.ADD a x -> :1
        BF.ADD b y -> :1
        BF.MERGE both a b -> +OK
        BF.MERGE a b -> +OK
        BF.MERGE a nothing -> -ERR not found
        BF.RESERVE other 0.01 5000 -> +OK
        BF.MERGE a other -> -ERR cannot merge: ...
        """);
    restart();
    expect(
        """
        BF.MEXISTS both x y z -> *3 :1 :1 :0
        BF.MEXISTS a x y -> *2 :1 :1
        BF.MEXISTS b x y -> *2 :0 :1
        BF.CARD both -> :2
        """);
  }

  @Test
  void keysExpireAndKeepTheirDeadlineWhenRenamed() throws IOException {
    expect(
        """
        BF.ADD a x -> :1
        TTL a -> :-1
        EXPIRE a 5000 XX -> :0
        EXPIRE a 9223372036854775807 -> -ERR invalid expire time in 'expire' command
        EXPIRE a 5900 -> :1
        RENAME a b -> +OK
        TTL a -> :-2
        TTL b -> :5...
        PERSIST b -> :1
        TTL b -> :-1
        PEXPIRE b 1 -> :1
        """);
    Programs.await("the key to be swept", () -> call("INFO memory").contains("used_memory:0 "));
    expect("EXISTS b -> :0");
  }

  @Test
  void aScanMeetsEveryLastingKeyOnce() throws IOException {
    for (String name : items(0, 100)) {
      client.call("BF.ADD", name, "x");
    }
    BloomFilter.create(1, 0.01).save(dir.resolve("item100.sieve"));
    List<String> met = new ArrayList<>();
    String cursor = "0";
    do {
      List<String> reply = List.of(call("SCAN " + cursor + " COUNT 7 MATCH i[t-u]?m*").split(" "));
      cursor = reply.get(2);
      reply.stream().filter(word -> word.startsWith("item")).forEach(met::add);
      client.call("CF.ADD", "new" + cursor, "x");
    } while (!cursor.equals("0"));
    assertThat(met).containsExactlyInAnyOrderElementsOf(items(0, 101));
    expect("KEYS *m[^0-8] -> *1 $5 item9\nKEYS item\\* -> *0");
  }

  @Test
  void aTransactionRunsWholeOrNotAtAll() throws IOException {
    expect(
        """
        MULTI -> +OK
        BF.ADD a x -> +QUEUED
        BF.ADD a -> -ERR wrong number ...
        EXEC -> -EXECABORT ...
        EXEC -> -ERR EXEC without MULTI
        MULTI -> +OK
        BF.ADD a x -> +QUEUED
        CF.ADD a x -> +QUEUED
        BF.EXISTS a x -> +QUEUED
        EXEC -> *3 :1 -WRONGTYPE ... :1
        """);
  }

  @Test
  void noLookupSeesTheMiddleOfASwap() throws Exception {
    call("BF.ADD live x");
    CompletableFuture<Void> swaps =
        CompletableFuture.runAsync(
            () -> {
              try (RespClient other = connect()) {
                for (int i = 0; i < 300; i++) {
                  other.write("MULTI\nDEL live\nBF.ADD next x\nRENAME next live\nEXEC\n");
                }
                assertThat(other.rest()).doesNotContain("-");
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    while (!swaps.isDone()) {
      expect("BF.EXISTS live x -> :1");
    }
    swaps.get();
  }

  @Test
  void aGrowingKeyKeepsItsRateForItemsSortedByHash() throws IOException {
    call("BF.RESERVE sorted 0.01 500");
    List<String> sorted =
        items(0, 20_000).stream()
            .sorted(Comparator.comparing(KeyHasher.DEFAULT::hash, Long::compareUnsigned))
            .toList();
    int calledOld = 0;
    for (String item : sorted.subList(0, 2000)) {
      calledOld += call("BF.ADD sorted " + item).equals(":0") ? 1 : 0;
    }
    // At 1%, 20 are expected at most, and 45 is over five standard deviations more.
    assertThat(calledOld).isLessThan(45);
  }

  @Test
  void newFiltersFollowTheConfiguredDefaults() throws IOException {
    expect(
        """
        CONFIG SET bf-initial-size 5000 cf-bucket-size 0 -> -ERR CONFIG SET failed ...
        CONFIG GET bf-* -> *6 ... $4 0.01 ... $1 2 $15 bf-initial-size $3 100
        CONFIG SET bf-initial-size 5000 BF-ERROR-RATE 1e-4 cf-bucket-size 4 -> +OK
        CONFIG SET maxmemory 1 -> -ERR Unknown option ...
        CONFIG GET bf-error-rate -> *2 $13 bf-error-rate $6 0.0001
        BF.ADD a x -> :1
        CF.ADD b x -> :1
        CF.COMPACT b -> +OK
        BF.INFO a CAPACITY -> *1 :5000
        BF.HEALTH a -> *10 +Distinct items :1 ... +Max error rate $6 0.0001
        CF.INFO b -> ... +Bucket size :4 ...
        """);
  }

  @Test
  void infoCountsTheTraffic() throws IOException {
    expect(
        """
        BF.ADD a x -> :1
        CF.ADD a x -> -WRONGTYPE ...
        CF.ADD a -> -ERR wrong number ...
        INFO -> ... arch_bits:64 ... total_connections_received:1 total_commands_processed:2 ... module:name=bf,...
        INFO commandstats -> ... cmdstat_cf.add:calls=1,...,rejected_calls=1,failed_calls=1 ...
        MODULE LIST -> *1 *8 $4 name $2 bf ...
        """);
  }
}
