package org.bitsieve.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.testing.RespClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Databases, copies and watches. */
class KeysTest extends ServerTest {
  @Test
  void databasesAreApartInTheLogAndInASnapshot() throws IOException {
    BloomFilter.create(1, 0.01).save(dir.resolve("file.sieve"));
    expect(
        """
        BF.ADD a x -> :1
        SELECT 15 -> +OK
        EXISTS a file -> :0
        BF.ADD a y -> :1
        BF.ADD file y -> :1
        EXPIRE a 5000 -> :1
        COPY a a DB 7 -> :1
        SELECT 7 -> +OK
        KEYS * -> *1 $1 a
        CLIENT INFO -> ... db=7 ...
        FLUSHDB -> +OK
        """);
    for (int i = 0; i < 2; i++) {
      restart();
      expect(
          """
          INFO keyspace -> ... db0:keys=2,expires=0,avg_ttl=0 db15:keys=2,expires=1,avg_ttl=0
          BF.MEXISTS a x y -> *2 :1 :0
          SELECT 15 -> +OK
          BF.MEXISTS a x y -> *2 :0 :1
          SAVE -> +OK
          """);
    }
    expect("FLUSHALL -> +OK\nINFO keyspace -> ... db0:keys=1,expires=0,avg_ttl=0");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "BF.RESERVE a 1e-9 10",
        "BF.RESERVE a 1e-9 999 NONSCALING",
        "BF.RESERVE a 1e-9 10 TTL 999",
        "CF.RESERVE a 10"
      })
  void aCopyGoesItsOwnWay(String reserve) throws IOException {
    String family = reserve.substring(0, 3);
    call(reserve);
    client.call(family + "INSERT", "a", "ITEMS", items(0, 500));
    expect(
        "PEXPIREAT a 32503680000400 -> :1\nCOPY a b -> :1\nCOPY a b -> :0\nCOPY c b REPLACE -> :0");
    call(family + "ADD a left");
    call(family + "ADD b right");
    for (int i = 0; i < 2; i++) {
      assertThat(client.call(family + "MEXISTS", "b", items(0, 500))).doesNotContain(":0");
      expect(
          family
              + "MEXISTS a left right -> *2 :1 :0\n"
              + family
              + "MEXISTS b left right -> *2 :0 :1");
      expect("EXPIRETIME b -> :32503680000\nPEXPIRETIME b -> :32503680000400");
      restart();
    }
  }

  @Test
  void refusalsChangeNothing() throws IOException {
    expect(
        """
        BF.RESERVE a 0.01 30000000 -> +OK
        BF.ADD b x -> :1
        COPY a b REPLACE -> -ERR Insufficient memory ...
        COPY a a -> -ERR source and destination ...
        RENAMENX a b -> :0
        RENAMENX b c -> :1
        BF.EXISTS c x -> :1
        TOUCH a b c -> :2
        EXPIRETIME a -> :-1
        EXPIRETIME b -> :-2
        MEMORY USAGE b -> $-1
        CF.COMPACT a -> -Cuckoo filter was not found
        """);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CF.ADD a y",
        "CF.DEL a x",
        "DEL a",
        "EXPIRE a 999",
        "COPY c a REPLACE",
        "FLUSHDB",
        "BF.ADD b x"
      })
  void aChangeToAWatchedKeyStopsTheTransaction(String change) throws IOException {
    String transaction = "MULTI -> +OK\nBF.ADD done x -> +QUEUED\nEXEC -> ";
    expect("CF.ADD a x -> :1\nCF.ADD c x -> :1\nWATCH a b -> +OK");
    try (RespClient other = connect()) {
      assertThat(other.write(change + "\n").reply()).doesNotStartWith("-");
      expect(transaction + "*-1\nWATCH a b -> +OK");
      other.call("BF.ADD", "unwatched", "x");
      expect(transaction + "*1 :1\nWATCH b -> +OK\nBF.ADD b z -> :1\nUNWATCH -> +OK");
      expect(transaction + "*1 :0");
    }
  }
}
