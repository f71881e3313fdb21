package org.bitsieve.redis.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.protocol.CommandType;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.bitsieve.redis.client.NodeInfo;
import org.bitsieve.redis.client.RedisCommand;
import org.bitsieve.redis.client.RedisCommand.Reply;
import org.bitsieve.redis.client.RetryingClient;
import org.bitsieve.redis.client.RetryingClient.Mode;
import org.bitsieve.redis.trust.Policy;
import org.bitsieve.redis.trust.Roster;
import org.bitsieve.store.FilterUnavailableException;

/** The Redis hash that holds a filter's manifest, and each generation's count of set bits. */
public final class Catalog {
  /**
   * The arguments are four fields' names, their old values, their new values, and the counts to
   * keep. A repeat of a swap that has happened succeeds. It deletes first, which a full server
   * allows.
   */
  private static final String SWAP =
      """
      local now = redis.call('HMGET', KEYS[1], ARGV[1], ARGV[2], ARGV[3], ARGV[4])
      if not now[1] and not now[3] then now[2] = false end
      if not now[2] then now[4] = false end
      local function matches(at)
        for i = 1, 4 do if (now[i] or '') ~= ARGV[at + i] then return false end end
        return true
      end
      if not matches(4) and not matches(8) then return 0 end
      local counts = {}
      for i = 13, #ARGV do counts[i] = redis.call('HGET', KEYS[1], ARGV[i]) or '0' end
      redis.call('DEL', KEYS[1])
      for i = 1, 4 do
        if ARGV[8 + i] ~= '' then redis.call('HSET', KEYS[1], ARGV[i], ARGV[8 + i]) end
      end
      for i = 13, #ARGV do redis.call('HSET', KEYS[1], ARGV[i], counts[i]) end
      return 1
      """;

  private static final String COUNT =
      """
      if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then return -1 end
      return redis.call('HINCRBY', KEYS[1], ARGV[1], ARGV[2])
      """;

  /** The manifest as it is stored, and the primaries just after it was read. */
  public record Reading(Manifest manifest, List<NodeInfo> primaries) {}

  public final RetryingClient client;
  public final String name;
  public final Policy policy;
  public final RosterKeeper keeper = new RosterKeeper(this);
  private final byte[] key;

  public Catalog(RetryingClient client, String name, Policy policy) {
    if (name.isEmpty()) {
      throw new IllegalArgumentException("a shared filter needs a name");
    }
    this.client = client;
    this.name = name;
    this.policy = policy;
    key = key("manifest");
  }

  /** Returns the name of one of the filter's Redis keys. */
  public byte[] key(String purpose) {
    return ("bitsieve:" + purpose + ":" + name).getBytes(UTF_8);
  }

  /** Reads the manifest, with no check that the servers can be trusted. */
  public Reading peek() {
    RedisCommand get = RedisCommand.of(CommandType.HMGET, key);
    Manifest.FIELDS.forEach(get::add);
    RetryingClient.Survey survey = client.survey(get, Roster.NONE);
    try {
      return new Reading(Manifest.decode(survey.reply().texts()), survey.primaries());
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new FilterUnavailableException(
          this + " has a manifest that cannot be read: " + e.getMessage(), e);
    }
  }

  /** Replaces the manifest, unless another client has changed it. */
  public boolean swap(Manifest from, Manifest to) {
    return swap(from, to, to.roster());
  }

  /** As {@link #swap(Manifest, Manifest)}, on the servers of another roster than the new one. */
  public boolean swap(Manifest from, Manifest to, Roster servers) {
    RedisCommand swap = RedisCommand.script(SWAP, key);
    Stream.of(Manifest.FIELDS, from.encode(), to.encode()).flatMap(List::stream).forEach(swap::add);
    Stream.of(to.current(), to.next())
        .filter(Objects::nonNull)
        .forEach(generation -> swap.add(field(generation)));
    return write(swap, servers).number(0) == 1;
  }

  public List<Reply> run(List<RedisCommand> commands, Roster roster, Mode mode) {
    Roster checked = policy.checksServers() ? roster : roster.withShards(List.of());
    return client.run(commands, checked, mode);
  }

  /** Runs a write, and returns once the servers of a roster have it. */
  public Reply write(RedisCommand command, Roster roster) {
    return run(List.of(command), roster, Mode.WRITE).get(0);
  }

  /** Runs a command whose loss, or whose answer from an old copy, can hide no key. */
  public Reply hint(RedisCommand command) {
    return run(List.of(command), Roster.NONE, Mode.HINT).get(0);
  }

  /** Adds to a generation's count and returns it, or -1 if the generation is no longer listed. */
  public long count(Generation generation, long added) {
    if (added != 0) {
      return hint(RedisCommand.script(COUNT, key).add(field(generation)).add(added)).number(0);
    }
    RedisCommand get = RedisCommand.of(CommandType.HGET, key).add(field(generation));
    String count = client.run(List.of(get), Roster.NONE, Mode.READ).get(0).texts().get(0);
    return count.isEmpty() ? -1 : Long.parseLong(count);
  }

  private static String field(Generation generation) {
    return "bits " + generation.id();
  }

  /** Returns an error whose message begins with the filter's name. */
  public FilterUnavailableException unavailable(String what) {
    return new FilterUnavailableException(this + " " + what, null);
  }

  public FilterUnavailableException lost(String what) {
    return unavailable(what + " (deleted, evicted, expired or flushed); publish or rebuild it");
  }

  FilterUnavailableException doubted() {
    return unavailable(
        "may have lost keys, because Redis has restarted or has failed over to a server that"
            + " is not known to hold every add; publish it again, or, if you know that"
            + " nothing was lost, trust it (RedisFilters.trust, or bitsieve publish --trust)");
  }

  @Override
  public String toString() {
    return "the shared filter \"" + name + "\"";
  }
}
