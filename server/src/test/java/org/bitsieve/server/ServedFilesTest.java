package org.bitsieve.server;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.key.AddressType;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.server.journal.StateFolder;
import org.bitsieve.spi.Shards;
import org.bitsieve.store.Workspace;
import org.bitsieve.testing.Programs;
import org.junit.jupiter.api.Test;

class ServedFilesTest extends ServerTest {
  private Path save(String name, String... keys) throws IOException {
    BloomFilter filter = BloomFilter.create(100_000, 1e-6);
    Stream.of(keys).forEach(filter::add);
    filter.save(dir.resolve(name + ".sieve"));
    return dir.resolve(name + ".sieve");
  }

  @Test
  void aFileRenamedIntoPlaceAnswersAtOnce() throws IOException {
    expect("BF.EXISTS ids 1 -> :0");
    for (int i = 1; i < 30; i++) {
      save("ids", "" + i);
      expect("BF.MEXISTS ids " + i + " " + (i - 1) + " -> *2 :1 :0");
    }
    Files.delete(dir.resolve("ids.sieve"));
    expect("BF.EXISTS ids 29 -> :0");
  }

  @Test
  void aFileOfAddressesAppliesItsType() throws IOException {
    MutableFilter blocks =
        FilterSpec.of(Kind.CUCKOO)
            .withKeys(100)
            .withHasher(KeyHasher.DEFAULT.withType(AddressType.IP))
            .create();
    blocks.add("203.0.113.0/24");
    blocks.save(dir.resolve("blocked.sieve"));
    expect(
        """
        BF.EXISTS blocked 203.0.113.9 -> :1
        BF.MEXISTS blocked ::ffff:203.0.113.9 203.0.114.9 -> *2 :1 :0
        CF.COUNT blocked 203.0.113.9 -> :1
        BF.EXISTS blocked nobody -> -ERR ...
        BF.MEXISTS blocked 203.0.113.9 nobody -> -ERR ...
        """);
  }

  /** A filter of a few hundred bytes, whose size does not depend on its key. */
  private static byte[] small(String key) {
    BloomFilter filter = BloomFilter.create(100, 1e-9);
    filter.add(key);
    return filter.toByteArray();
  }

  /** As cp -p does, with a time that is always the same. */
  private static Path overwrite(Path file, byte[] bytes) throws IOException {
    return Files.setLastModifiedTime(Files.write(file, bytes), FileTime.fromMillis(0));
  }

  @Test
  void aFileReplacedWithTheSameSizeAndTimeAnswersAtOnce() throws IOException {
    Path file = dir.resolve("ids.sieve");
    for (int i = 1; i < 20; i++) {
      if (i % 2 == 1) {
        overwrite(file, small("" + i));
      } else {
        // The second file may get the inode that the first rename freed.
        Files.move(overwrite(dir.resolve("new"), small("between")), file, ATOMIC_MOVE);
        Files.move(overwrite(dir.resolve("new"), small("" + i)), file, ATOMIC_MOVE);
      }
      expect("BF.MEXISTS ids " + i + " " + (i - 1) + " -> *2 :1 :0");
    }
  }

  @Test
  void aShardThatIsOverwrittenInItsFolderIsNoticed() throws IOException {
    Path folder = Files.createDirectory(dir.resolve("ids.sieve"));
    Shards shards = Shards.plan(100, 1e-9, 1);
    KeyHasher hasher = KeyHasher.DEFAULT;
    try (OutputStream out = Files.newOutputStream(folder.resolve(Shards.MANIFEST))) {
      shards.writeManifest(hasher, out);
    }
    for (String key : List.of("a", "b")) {
      long[] hashes = {Shards.inner(hasher.hash(key))};
      ByteArrayOutputStream shard = new ByteArrayOutputStream();
      shards.writeShard(0, List.of(hashes).iterator(), hasher, Workspace.defaults(), shard);
      overwrite(folder.resolve(Shards.fileName(0)), shard.toByteArray());
      Programs.await("the shard", () -> call("BF.EXISTS ids " + key).equals(":1"));
    }
    expect("BF.EXISTS ids a -> :0");
  }

  @Test
  void noCommandChangesShadowsOrDeletesAFile() throws IOException {
    byte[] before = Files.readAllBytes(save("ids", "a"));
    expect(
        """
        BF.ADD own x -> :1
        BF.ADD ids b -> -READONLY ...
        CF.ADD ids b -> -READONLY ...
        CF.DEL ids a -> -READONLY ...
        BF.RESERVE ids 0.01 10 -> -READONLY ...
        BF.LOADCHUNK ids 1 x -> -READONLY ...
        BF.MERGE ids own -> -READONLY ...
        DEL own ids -> -READONLY ...
        RENAME own ids -> -READONLY ...
        RENAME ids other -> -READONLY ...
        EXPIRE ids 0 -> -READONLY ...
        DBSIZE -> :2
        FLUSHALL -> +OK
        KEYS * -> *1 $3 ids
        BF.EXISTS ids a -> :1
        CF.EXISTS ids a -> :1
        BF.CARD ids -> :1
        """);
    assertThat(dir.resolve("ids.sieve")).hasBinaryContent(before);
  }

  @Test
  void aFilePutOverAKeyHidesNeithersItems() throws IOException {
    call("BF.ADD ids own");
    save("ids", "filed");
    Programs.await("the file", () -> call("BF.MEXISTS ids own filed").equals("*2 :1 :1"));
    expect("BF.ADD ids more -> -READONLY ...\nDEL ids -> :1\nBF.MEXISTS ids own filed -> *2 :0 :1");
  }

  @Test
  void aDamagedFileAnswersWithAnError() throws IOException {
    byte[] bytes = Files.readAllBytes(save("ids", "a"));
    Files.write(dir.resolve("cut.sieve"), Arrays.copyOf(bytes, 1000));
    Arrays.fill(bytes, 1000, bytes.length - 100, (byte) 0);
    Files.write(dir.resolve("zeroed.sieve"), bytes);
    Files.createSymbolicLink(dir.resolve("lost.sieve"), dir.resolve("nowhere"));
    expect(
        """
        BF.EXISTS cut a -> -ERR ...cut.sieve...
        BF.MEXISTS zeroed a -> -ERR ...zeroed.sieve...
        BF.EXISTS lost a -> -ERR ...lost.sieve...
        """);
  }

  @Test
  void aNameIsNeverAPath() throws IOException {
    Files.createDirectory(dir.resolve("inner"));
    Path hidden = save("inner/ids", "a");
    for (String name :
        List.of(
            "inner/ids", "./inner/ids", hidden.toString().replace(".sieve", ""), "../x", "\0")) {
      assertThat(client.call("BF.EXISTS", name, "a")).isEqualTo(":0");
      assertThat(client.call("BF.ADD", name, "b")).isEqualTo(":1");
    }
    assertThat(dir.toFile().list()).containsExactlyInAnyOrder("inner", StateFolder.NAME);
  }

  @Test
  void readOnlyRefusesWritesAndUnknownNames() throws IOException {
    save("ids", "a");
    call("BF.ADD own x");
    stop();
    byte[] journal = Files.readAllBytes(journal());
    readOnly = true;
    start();
    expect(
        """
        BF.MEXISTS ids a b -> *2 :1 :0
        BF.EXISTS own x -> :1
        BF.EXISTS idz a -> -ERR not found
        CF.MEXISTS own x -> -WRONGTYPE ...
        CF.COUNT idz a -> -ERR not found
        BF.CARD idz -> -ERR not found
        BF.ADD own y -> -READONLY ...
        FLUSHALL -> -READONLY ...
        SAVE -> -READONLY ...
        """);
    assertThat(journal()).hasBinaryContent(journal);
  }

  @Test
  void servesMoreFilesThanAProcessMayMap() throws IOException {
    List<String> names = items(0, 70_000);
    Path linked = null;
    for (int i = 0; i < names.size(); i++) {
      // A file may have only so many links.
      linked = i % 10_000 == 0 ? save("source" + i, "a") : linked;
      Files.createLink(dir.resolve(names.get(i) + ".sieve"), linked);
    }
    for (String name : names) {
      client.send("BF.EXISTS", name, "a");
    }
    for (String name : names) {
      assertThat(client.reply()).as(name).isEqualTo(":1\r\n");
    }
    Programs.await("the listing", () -> call("DBSIZE").equals(":70007"));
    long met = 0;
    String cursor = "0";
    do {
      List<String> reply = List.of(call("SCAN " + cursor).split(" "));
      cursor = reply.get(2);
      met += reply.stream().filter(word -> word.startsWith("item")).count();
    } while (!cursor.equals("0"));
    assertThat(met).isEqualTo(names.size());
  }
}
