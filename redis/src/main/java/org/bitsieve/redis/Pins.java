package org.bitsieve.redis;

import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.bitsieve.guard.GuardStore;
import org.bitsieve.redis.Exchange.Mode;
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

  private final Catalog catalog;
  private final String writer;
  private final byte[] open;
  private final byte[] closed;

  Pins(Catalog catalog, String fingerprint) {
    this.catalog = catalog;
    writer = WRITER + fingerprint;
    open = catalog.key("pins");
    closed = catalog.key("closed");
  }

  private static String field(String write, int index) {
    return write + ":" + index;
  }

  /** Pins one of the {@link KeyLists#groups} of a write's keys, which starts at an index. */
  void pin(String write, List<byte[]> group, int from, Roster roster) {
    Command pin = renewWriter();
    for (int i = 0; i < group.size(); i++) {
      pin.add(field(write, from + i)).add(group.get(i));
    }
    catalog.run(List.of(pin), roster, Mode.WRITE);
  }

  private Command renewWriter() {
    return Command.script(PIN, open).add(writer).add("");
  }

  /**
   * Tells for each write whether its first pin is there, and says that this source still writes.
   */
  List<Boolean> arePinned(List<String> writes) {
    List<Command> commands = new ArrayList<>(List.of(renewWriter()));
    writes.forEach(id -> commands.add(Command.of(CommandType.HEXISTS, open).add(field(id, 0))));
    return catalog.run(commands, Roster.NONE, Mode.HINT).stream()
        .skip(1)
        .map(reply -> reply.number(0) == 1)
        .toList();
  }

  /** Moves such a group to the stream. */
  void close(String write, List<byte[]> group, int from, Roster roster) {
    Command log = Command.of(CommandType.XADD, closed).add("*").add("k").add(Keys.pack(group));
    catalog.run(List.of(log), roster, Mode.WRITE);
    Command delete = Command.of(CommandType.HDEL, open);
    for (int i = 0; i < group.size(); i++) {
      delete.add(field(write, from + i));
    }
    catalog.hint(delete);
  }

  void forgetOldWrites() {
    catalog.hint(Command.script(TRIM, closed).add(GuardStore.LATE_COMMIT_TIME.toMillis()));
  }

  /**
   * Gives the keys of open writes. Returns false if an instance with another fingerprint is
   * writing, whose keys this one could not use.
   */
  boolean forEachOpen(Consumer<List<byte[]>> sink) {
    String cursor = "0";
    do {
      Command.Reply page = catalog.hint(Command.script(OPEN, open).add(cursor));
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

  /**
   * Gives the keys of closed writes. It follows {@link #forEachOpen}, as the keys themselves do.
   */
  void forEachClosed(Consumer<List<byte[]>> sink) {
    Command newest =
        Command.of(CommandType.XREVRANGE, closed).add("+").add("-").add("COUNT").add(1);
    List<String> last = catalog.hint(newest).texts();
    for (String from = "-"; !last.isEmpty(); ) {
      Command.Reply page =
          catalog.hint(
              Command.of(CommandType.XRANGE, closed)
                  .add(from)
                  .add(last.get(0))
                  .add("COUNT")
                  .add(500));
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
      from = "(" + texts.get(texts.size() - 3);
      if (texts.get(texts.size() - 3).equals(last.get(0))) {
        return;
      }
    }
  }
}
