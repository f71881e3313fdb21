package org.bitsieve.redis.guard;

import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.bitsieve.guard.GuardStore;
import org.bitsieve.redis.client.RedisCommand;
import org.bitsieve.redis.client.RedisCommand.Reply;
import org.bitsieve.redis.client.RetryingClient.Mode;
import org.bitsieve.redis.trust.Roster;
import org.bitsieve.spi.Keys;

/**
 * The keys that a guard's rebuild must add because its scan may miss them: those of open writes, in
 * a hash, and those of recently closed writes, in a stream.
 */
final class Pins {
  /** A field with this before a fingerprint says when an instance with that one last wrote. */
  private static final String WRITER = "writer ";

  private static final int WRITER_SECONDS = 5;

  /**
   * The arguments are fields and keys in turn. A value is 10 digits of the server's time, and then
   * the key.
   */
  private static final String PIN =
      """
      local now = redis.call('TIME')[1]
      for i = 1, #ARGV, 2 do redis.call('HSET', KEYS[1], ARGV[i], now .. ARGV[i + 1]) end
      return 1
      """;

  /**
   * Returns the cursor, and then the age in seconds, the field and the key of each pin on a page. A
   * pin older than a day is that of a process that died.
   */
  private static final String OPEN =
      """
      local page = redis.call('HSCAN', KEYS[1], ARGV[1], 'COUNT', 1000)
      local now = redis.call('TIME')[1]
      local found = {page[1]}
      for i = 1, #page[2], 2 do
        local age = now - page[2][i + 1]:sub(1, 10)
        if age > 86400 then redis.call('HDEL', KEYS[1], page[2][i]) end
        for _, part in ipairs({age, page[2][i], page[2][i + 1]:sub(11)}) do found[#found + 1] = part end
      end
      return found
      """;

  /**
   * Drops entries older than some milliseconds. The stream does not expire, as a server could then
   * evict it.
   */
  private static final String TRIM =
      """
      local oldest = string.format('%.0f', redis.call('TIME')[1] * 1000 - ARGV[1])
      return redis.call('XTRIM', KEYS[1], 'MINID', oldest)
      """;

  private final GuardFilter filter;
  private final String writer;
  private final byte[] open;
  private final byte[] closed;

  Pins(GuardFilter filter) {
    this.filter = filter;
    writer = WRITER + filter.fingerprint;
    open = filter.catalog.key("pins");
    closed = filter.catalog.key("closed");
  }

  private static String field(String write, int index) {
    return write + ":" + index;
  }

  /** Pins a group of a write's keys, which starts at an index. Returns the roster's epoch. */
  long pin(String write, List<byte[]> group, int from) {
    RedisCommand pin = renewWriter();
    for (int i = 0; i < group.size(); i++) {
      pin.add(field(write, from + i)).add(group.get(i));
    }
    return filter.write(pin).epoch();
  }

  private RedisCommand renewWriter() {
    return RedisCommand.script(PIN, open).add(writer, "");
  }

  /** Tells for each write whether its first pin is there, and renews this writer's field. */
  List<Boolean> arePinned(List<String> writes) {
    List<RedisCommand> commands = new ArrayList<>(List.of(renewWriter()));
    writes.forEach(
        id -> commands.add(RedisCommand.of(CommandType.HEXISTS, open).add(field(id, 0))));
    return filter.catalog.run(commands, Roster.NONE, Mode.HINT).stream()
        .skip(1)
        .map(reply -> reply.number(0) == 1)
        .toList();
  }

  /** Moves all the keys of a write to the stream. */
  void close(String write, List<byte[]> keys) {
    int index = 0;
    for (List<byte[]> group : Keys.groups(keys)) {
      filter.write(RedisCommand.of(CommandType.XADD, closed).add("*", "k").add(Keys.pack(group)));
      RedisCommand delete = RedisCommand.of(CommandType.HDEL, open);
      for (int i = 0; i < group.size(); i++) {
        delete.add(field(write, index++));
      }
      filter.catalog.hint(delete);
    }
  }

  void forgetOldWrites() {
    filter.catalog.hint(
        RedisCommand.script(TRIM, closed).add(GuardStore.LATE_COMMIT_TIME.toMillis()));
  }

  /**
   * Gives the keys of open writes. Returns false if an instance with another fingerprint is
   * writing, whose keys this one could not use.
   */
  boolean forEachOpen(Consumer<List<byte[]>> sink) {
    String cursor = "0";
    do {
      Reply page = filter.catalog.hint(RedisCommand.script(OPEN, open).add(cursor));
      List<String> texts = page.texts();
      List<byte[]> keys = new ArrayList<>();
      for (int pin = 0; 2 * pin + 1 < texts.size(); pin++) {
        String field = texts.get(2 * pin + 1);
        if (!field.startsWith(WRITER)) {
          keys.add(page.bytes(2 * pin + 2));
        } else if (!field.equals(writer) && page.number(pin) <= WRITER_SECONDS) {
          return false;
        }
      }
      sink.accept(keys);
      cursor = texts.get(0);
    } while (!cursor.equals("0"));
    return true;
  }

  /** Gives the keys of closed writes. Keys move here, so call {@link #forEachOpen} first. */
  void forEachClosed(Consumer<List<byte[]>> sink) {
    RedisCommand newest =
        RedisCommand.of(CommandType.XREVRANGE, closed).add("+", "-", "COUNT", "1");
    List<String> last = filter.catalog.hint(newest).texts();
    for (String seen = ""; !last.isEmpty() && !seen.equals(last.get(0)); ) {
      RedisCommand range =
          RedisCommand.of(CommandType.XRANGE, closed).add(seen.isEmpty() ? "-" : "(" + seen);
      Reply page = filter.catalog.hint(range.add(last.get(0), "COUNT", "500"));
      // Each entry is its id, the field's name and the keys.
      List<String> texts = page.texts();
      if (texts.isEmpty()) {
        return;
      }
      List<byte[]> keys = new ArrayList<>();
      for (int i = 2; i < texts.size(); i += 3) {
        keys.addAll(Keys.unpack(page.bytes(i)));
      }
      sink.accept(keys);
      seen = texts.get(texts.size() - 3);
    }
  }
}
