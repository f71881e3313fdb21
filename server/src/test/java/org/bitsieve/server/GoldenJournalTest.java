package org.bitsieve.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Journals and a dump of format 1, which every later release must take. Never write them again. */
class GoldenJournalTest extends ServerTest {
  private static final Path GOLDEN = Path.of("src/test/resources/golden");

  private void startFrom(String file) throws IOException {
    stop();
    Files.copy(GOLDEN.resolve(file), journal(), StandardCopyOption.REPLACE_EXISTING);
    start();
  }

  /** One was saved, so it is all snapshot; the other is the log of the same commands. */
  @ParameterizedTest
  @ValueSource(strings = {"snapshot.journal", "log.journal"})
  void opensWithEveryKey(String file) throws IOException {
    startFrom(file);
    assertThat(client.countPresent("grown", items(0, 300))).isEqualTo(300);
    expect(
        """
        DBSIZE -> :8
        EXISTS flushed deleted -> :0
        BF.INFO fixed -> *10 +Capacity :2 +Size ... inserted :2 +Expansion rate $-1
        BF.MEXISTS fixed a b c -> *3 :1 :1 :0
        BF.MEXISTS renamed a b c -> *3 :1 :1 :0
        BF.MEXISTS aging a b -> *2 :1 :0
        BF.MEXISTS imported hello a b -> *3 :1 :1 :0
        BF.MEXISTS restored a b c -> *3 :1 :1 :0
        CF.COUNT cuckoo a -> :3
        CF.INFO cuckoo -> ... inserted :3 +Number of items deleted :1 +Bucket size :4 ...
        BF.EXISTS half a -> -ERR this filter is only half restored...
        EXPIREAT renamed 32503680000 GT -> :0
        EXPIREAT renamed 32503680000 LT -> :0
        BF.ADD grown more -> :1
        """);
  }

  @Test
  void loadsADump() throws IOException {
    client.call("BF.LOADCHUNK", "f", 1, "Bitsieve dump 1 B");
    client.call("BF.LOADCHUNK", "f", 2, Files.readAllBytes(GOLDEN.resolve("dump.chunk")));
    expect("BF.MEXISTS f a b c -> *3 :1 :1 :0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"snapshot.journal", "log.journal"})
  void mergesKeysFromBeforeAndAfterASave(String file) throws IOException {
    startFrom(file);
    expect("BF.ADD early a -> :1\nSAVE -> +OK");
    restart();
    expect("BF.ADD late b -> :1\nBF.MERGE early late -> +OK");
    restart();
    expect("BF.MEXISTS early a b -> *2 :1 :1");
  }

  @Test
  void opensVersion2() throws IOException {
    startFrom("version-2.journal");
    assertThat(client.countPresent("grown", items(0, 300))).isEqualTo(300);
    expect("BF.MEXISTS saved a b c -> *3 :1 :1 :0");
  }

  @Test
  void opensDatabasesAndCopies() throws IOException {
    startFrom("databases.journal");
    expect(
        """
        INFO keyspace -> ... Keyspace db1:keys=1,expires=0,avg_ttl=0 db15:keys=2,expires=0,avg_ttl=0
        SELECT 15 -> +OK
        BF.EXISTS saved a -> :1
        BF.EXISTS logged b -> :1
        SELECT 1 -> +OK
        BF.MEXISTS copied a b -> *2 :1 :0
        """);
  }

  @Test
  void aNewKeyInAnOldFolderMergesWithOldKeysOnlyUnderTheirSeed() throws IOException {
    startFrom("version-2.journal");
    expect(
        """
        BF.ADD other z -> :1
        BF.MERGE saved other -> -ERR cannot merge: one filter has seed 0 and the other seed 2977242718...
        BF.RESERVE same 0.01 100 SEED 0 -> +OK
        BF.ADD same z -> :1
        BF.MERGE saved same -> +OK
        """);
    restart();

    expect("BF.MEXISTS saved a b z -> *3 :1 :1 :1\nBF.EXISTS other z -> :1");
  }

  @Test
  void opensALogThatHasSeeds() throws IOException {
    startFrom("seeds.journal");

    expect(
        """
        BF.MEXISTS default a b -> *2 :1 :0
        BF.MEXISTS seeded a b -> *2 :0 :1
        BF.MEXISTS restored a b c -> *3 :1 :1 :0
        """);
  }
}
