package org.bitsieve.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.bitsieve.server.journal.Change;
import org.bitsieve.server.journal.FrameReader;
import org.bitsieve.server.journal.Journal;
import org.bitsieve.server.journal.Priority;
import org.bitsieve.server.journal.Snapshot;
import org.bitsieve.server.keyspace.FilterConfig;
import org.bitsieve.server.keyspace.Keyspace;
import org.bitsieve.server.resp.Name;
import org.bitsieve.store.InvalidFileException;
import org.bitsieve.store.Workspace;
import org.bitsieve.testing.Mutations;
import org.bitsieve.testing.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JournalTest extends ServerTest {
  private static final String EVERY_CHANGE =
      """
      BF.ADD gone x -> :1
      FLUSHALL -> +OK
      BF.MADD a x y -> *2 :1 :1
      CF.INSERT c ITEMS x x y -> *3 :1 :1 :1
      CF.DEL c y -> :1
      BF.RESERVE t 0.01 10 TTL 1000 -> +OK
      BF.ADD t x -> :1
      BF.MERGE m a -> +OK
      RENAME m r -> +OK
      EXPIRE r 5900 -> :1
      BF.ADD d x -> :1
      DEL d -> :1
      """;

  @ParameterizedTest
  @ValueSource(strings = {"PING", "SAVE"})
  void everyChangeSurvivesARestart(String between) throws IOException {
    expect(EVERY_CHANGE);
    call(between);
    call("CF.ADD c x");
    String memory = call("INFO memory");
    restart();
    assertThat(call("INFO memory")).isEqualTo(memory);
    expect(
        """
        DBSIZE -> :4
        BF.MEXISTS r x y z -> *3 :1 :1 :0
        BF.CARD a -> :2
        CF.COUNT c x -> :3
        CF.INFO c -> ...inserted :3 +Number of items deleted :1 ...
        BF.EXISTS t x -> :1
        TTL r -> :5...
        """);
  }

  @Test
  void itemsKeepTheirAgesAcrossARestart() throws IOException {
    expect("BF.RESERVE t 0.01 10 TTL 1 -> +OK\nBF.ADD t x -> :1");
    Programs.await("the item to expire", () -> call("BF.EXISTS t x").equals(":0"));
    restart();
    expect("BF.EXISTS t x -> :0");
  }

  @Test
  void aSecondServerIsRefused() throws IOException {
    assertThatThrownBy(() -> Server.start(settings())).hasMessageContaining("in use");
    expect("BF.ADD a x -> :1");
  }

  @Test
  void aMissingJournalIsNoEmptyOne() throws IOException {
    stop();
    Files.delete(journal());
    assertThatThrownBy(() -> Server.start(settings()))
        .hasMessageContaining("journal: the file is missing");
  }

  @Test
  void damageToAnyByteIsAnErrorOrHarmless() throws IOException {
    expect("BF.ADD a x -> :1\nSAVE -> +OK\nBF.ADD b x -> :1\nBF.ADD c x -> :1");
    stop();
    byte[] whole = written();
    for (int at = 0; at < whole.length; at++) {
      byte[] changed = whole.clone();
      changed[at] ^= 0x10;
      for (byte[] damaged : List.of(changed, Arrays.copyOf(whole, at))) {
        try {
          assertThat(replay(damaged).all()).as("byte " + at).hasSize(3);
        } catch (InvalidFileException e) {
          assertThat(e).hasMessageStartingWith(journal().toString());
        }
      }
    }
  }

  @Test
  void onlyTheLastRecordCanBeTorn() throws IOException {
    stop();
    Keyspace keys = keyspace();
    long lastStart = 0;
    byte[] crashed;
    try (Journal journal = new Journal(journal(), keys)) {
      for (String name : List.of("a", "b")) {
        lastStart = journal.bytes();
        journal.reserve(1000, Priority.ORDINARY);
        journal.record(
            Change.create(
                new Name(0, name.getBytes(UTF_8)), FilterConfig.bloom(1, 0.1, 0, 0), 0, true));
        journal.commit();
      }
      crashed = Arrays.copyOf(Files.readAllBytes(journal()), (int) journal.bytes());
    }
    byte[] early = crashed.clone();
    early[(int) lastStart - 2 * Long.BYTES] ^= 1;
    assertThatThrownBy(() -> replay(early)).hasMessageContaining("damaged");

    for (int at = (int) lastStart; at < crashed.length - Long.BYTES; at++) {
      byte[] torn = Arrays.copyOf(crashed, 4096);
      torn[at] ^= 1;
      assertThat(replay(torn).all()).hasSize(1);
      assertThat(replay(Arrays.copyOf(crashed, at)).all()).hasSize(1);
    }
    start();
    call("BF.ADD c x");
    restart();
    expect("EXISTS a b c -> :2\nBF.EXISTS c x -> :1");
  }

  /** These are past the checksums, so they reach the readers of every record. */
  @Test
  void fuzzedRecordsGiveOnlyCleanErrors() throws IOException {
    expect("CF.ADD k x -> :1\nSAVE -> +OK\n" + EVERY_CHANGE);
    stop();
    byte[] records;
    try (FileChannel file = FileChannel.open(journal())) {
      records = new FrameReader("journal", file).readAllBytes();
    }
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 3000; i++) {
      Keyspace keys = keyspace();
      keys.budget.enforce(false);
      try {
        Snapshot.replay("journal", new ByteArrayInputStream(Mutations.of(records, random)), keys);
      } catch (InvalidFileException e) {
        refused++;
      }
    }
    assertThat(refused).isBetween(1000, 2999);
  }

  @Test
  void aLongLogGivesWayToASnapshot() throws IOException {
    List<String> same = Collections.nCopies(1 << 20, "x");
    for (int i = 0; i < 9; i++) {
      client.call("BF.MADD", "a", same);
    }
    Programs.await("a snapshot", () -> Files.size(journal()) < 32 << 20);
    restart();
    expect("BF.CARD a -> :1");
  }

  private Keyspace keyspace() {
    return new Keyspace(new Workspace(1 << 20, dir));
  }

  private byte[] written() throws IOException {
    long end = Journal.replay(journal(), keyspace()).end();
    return Arrays.copyOf(Files.readAllBytes(journal()), (int) end);
  }

  private Keyspace replay(byte[] bytes) throws IOException {
    Keyspace keys = keyspace();
    Journal.replay(Files.write(journal(), bytes), keys);
    return keys;
  }

  @Test
  void costlyRecordsBringASnapshotSooner() throws IOException {
    call("BF.RESERVE a 0.01 5000000");
    for (int i = 0; i < 40; i++) {
      expect("BF.MERGE b a -> +OK");
    }
    Programs.await("a snapshot", () -> Files.size(journal()) > 10 << 20);
  }

  @Test
  void savesInTheBackground() throws IOException {
    expect("BF.RESERVE a 0.01 5000000 -> +OK\nBGSAVE -> +Background saving started");
    Programs.await("the snapshot", () -> call("INFO").contains("rdb_bgsave_in_progress:0"));
    assertThat(Files.size(journal())).isGreaterThan(5 << 20);
  }
}
