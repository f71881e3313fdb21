package org.bitsieve.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Whatever fills the disk, deletions are taken and free it, and nothing acknowledged is lost. */
@Timeout(120)
class SmallDiskTest {
  /** Adds the numbers from one argument up to the other, and returns the first that was refused. */
  private static final String ADDS =
      """
      for i = tonumber(ARGV[1]), ARGV[2] - 1 do
        if type(redis.pcall('BF.ADD', KEYS[1], i)) == 'table' then return i end
      end
      return tonumber(ARGV[2])
      """;

  private static final String LONG_NAME = "n".repeat(60);

  @TempDir Path dir;
  private SmallDisk disk;

  /** Each key was acknowledged to hold the numbers from 0 up to its value. */
  private final Map<String, Integer> model = new TreeMap<>();

  private int refusals;

  @BeforeEach
  void start() throws Exception {
    disk = new SmallDisk(dir);
  }

  @AfterEach
  void stop() throws IOException {
    if (disk != null) {
      disk.close();
    }
  }

  @Test
  void aLongScriptLeavesSpaceForDeletionsAndForASnapshot() throws IOException {
    addByScript(LONG_NAME, 70_000);
    assertThat(model.get(LONG_NAME)).isBetween(10_000, 69_999);
    assertThat(call("SAVE")).isEqualTo("+OK");
    addByScript(LONG_NAME, 70_000);
    disk.restart();
    checkItems();
    delete(LONG_NAME);
    checkFreed();
  }

  @Test
  void everyKeyCanBeDeletedOnADiskThatWasFilledAfterASnapshotAndARestart() throws IOException {
    for (int i = 0; i < 40; i++) {
      add(i + "n".repeat(10_000), 1);
    }
    assertThat(call("SAVE")).isEqualTo("+OK");
    disk.fill();
    disk.restart();
    disk.fill();
    assertThat(model).hasSize(40);
    // Deleting nothing must not use up the space.
    assertThat(call("SELECT", 1)).isEqualTo("+OK");
    for (int i = 0; i < 1000; i++) {
      assertThat(call("FLUSHDB")).isEqualTo("+OK");
    }
    assertThat(call("SELECT", 0)).isEqualTo("+OK");
    for (String key : List.copyOf(model.keySet())) {
      delete(key);
    }
    checkFreed();
  }

  @Test
  void aScriptCannotTakeTheSpaceOfItsTransactionsOtherWrites() throws IOException {
    swapAfterScript(LONG_NAME, 70_000);

    assertThat(model).containsKey("live");
    assertThat(model.get(LONG_NAME)).isLessThan(70_000);
  }

  @Test
  void followsAModelThroughAnyMixOfWrites() throws IOException {
    Random random = new Random(25);
    for (int round = 0; round < 6; round++) {
      for (int step = 0; step < 25; step++) {
        String key = random.nextInt(4) + LONG_NAME.repeat(random.nextInt(3));
        int count = 1 << (2 * random.nextInt(9));
        switch (random.nextInt(12)) {
          case 0, 1 -> add(key, 2 * count);
          case 2, 3 -> addByScript(key, count);
          case 4 -> addInTransaction(key, count / 8 + 1);
          case 5 -> swapAfterScript(key, count);
          case 6 -> restoreCopy(key, "copy" + step);
          case 7 -> reserve("large" + step, 30 * count);
          case 8 -> delete(key);
          case 9 -> disk.fill();
          case 10 -> disk.unfill();
          default -> assertThat(call("SAVE")).matches("\\+OK|-.*(free|space).*");
        }
        if (random.nextInt(12) == 0) {
          disk.restart();
        }
      }
      disk.fill();
      disk.restart();
      disk.fill();
      checkItems();
      if (round % 2 == 0) {
        assertThat(call("FLUSHALL")).isEqualTo("+OK");
        model.clear();
      }
      for (String key : List.copyOf(model.keySet())) {
        delete(key);
      }
      // Restores that were refused halfway.
      for (int step = 0; step < 25; step++) {
        assertThat(call("DEL", "copy" + step)).startsWith(":");
      }
      checkFreed();
    }
    assertThat(refusals).isGreaterThan(5);
  }

  private String call(Object... words) throws IOException {
    return disk.client.call(words);
  }

  private boolean isTaken(String reply) {
    if (reply.startsWith("-")) {
      assertThat(reply).startsWith("-MISCONF");
      refusals++;
      return false;
    }
    assertThat(reply).doesNotContain("-MISCONF", "-ERR");
    return true;
  }

  private int size(String key) {
    return model.getOrDefault(key, 0);
  }

  private List<Integer> next(String key, int count) {
    return IntStream.range(size(key), size(key) + count).boxed().toList();
  }

  private void add(String key, int count) throws IOException {
    if (isTaken(call("BF.MADD", key, next(key, count)))) {
      model.merge(key, count, Integer::sum);
    }
  }

  private List<Object> script(String key, int count) {
    return List.of("EVAL", ADDS, 1, key, size(key), size(key) + count);
  }

  private void noteScript(String key, String reply) {
    assertThat(reply).startsWith(":");
    int end = Integer.parseInt(reply.substring(1));
    if (end > 0) {
      model.put(key, end);
    }
  }

  private void addByScript(String key, int count) throws IOException {
    noteScript(key, call(script(key, count)));
  }

  private String transaction(List<List<Object>> commands) throws IOException {
    disk.client.send("MULTI");
    for (List<Object> command : commands) {
      disk.client.send(command);
    }
    for (int i = 0; i <= commands.size(); i++) {
      assertThat(disk.client.reply()).startsWith("+");
    }
    return call("EXEC");
  }

  private void addInTransaction(String key, int count) throws IOException {
    if (isTaken(
        transaction(
            next(key, count).stream().map(i -> List.<Object>of("BF.ADD", key, i)).toList()))) {
      model.merge(key, count, Integer::sum);
    }
  }

  /** If the rename were refused after the deletion, the live key would be gone. */
  private void swapAfterScript(String key, int count) throws IOException {
    String fresh = "f".repeat(1000);
    String reply =
        transaction(
            List.of(
                script(key, count),
                List.of("BF.ADD", fresh, 0),
                List.of("DEL", "live"),
                List.of("RENAME", fresh, "live")));
    if (isTaken(reply)) {
      noteScript(key, reply.split(" ", -1)[1]);
      model.put("live", 1);
    }
  }

  private void restoreCopy(String key, String copy) throws IOException {
    if (!model.containsKey(key)) {
      return;
    }
    for (String iterator = "0"; ; ) {
      disk.client.send("BF.SCANDUMP", key, iterator);
      String[] lines = disk.client.reply().split("\r\n", 4);
      iterator = lines[1].substring(1);
      if (iterator.equals("0")) {
        model.put(copy, size(key));
        return;
      }
      byte[] chunk = lines[3].substring(0, lines[3].length() - 2).getBytes(ISO_8859_1);
      if (!isTaken(call("BF.LOADCHUNK", copy, iterator, chunk))) {
        return;
      }
    }
  }

  /** Its record is tiny, but the filter may be too large for any snapshot. */
  private void reserve(String key, int capacity) throws IOException {
    if (isTaken(call("BF.RESERVE", key, 0.001, capacity))) {
      model.put(key, 0);
    }
  }

  private void delete(String key) throws IOException {
    assertThat(call("DEL", key)).isEqualTo(model.remove(key) == null ? ":0" : ":1");
  }

  private void checkItems() throws IOException {
    for (Map.Entry<String, Integer> key : model.entrySet()) {
      List<Integer> items = IntStream.range(0, key.getValue()).boxed().toList();
      assertThat(call("EXISTS", key.getKey())).isEqualTo(":1");
      assertThat(disk.client.countPresent(key.getKey(), items)).isEqualTo(items.size());
    }
  }

  private void checkFreed() throws IOException {
    disk.restart();
    disk.fill();
    assertThat(call("DBSIZE")).isEqualTo(":0");
    assertThat(call("SAVE")).isEqualTo("+OK");
    assertThat(disk.journalBytes()).isLessThan(1024);
    disk.unfill();
    assertThat(call("BF.ADD", "after", 0)).isEqualTo(":1");
    model.put("after", 1);
  }
}
