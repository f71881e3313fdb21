package org.bitsieve.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.protocol.CommandType;
import java.util.Objects;
import java.util.stream.Stream;
import org.bitsieve.store.FilterUnavailableException;

/** The Redis hash that holds a filter's manifest, and each generation's count of set bits. */
final class Catalog {
  /** A repeat of a swap that has happened succeeds. Counts are kept for the generations listed. */
  private static final String SWAP =
      """
      local now = redis.call('HGET', KEYS[1], 'manifest') or ''
      if now ~= ARGV[1] and now ~= ARGV[2] then return 0 end
      local counts = {}
      for i = 3, #ARGV do counts[i] = redis.call('HGET', KEYS[1], ARGV[i]) or '0' end
      redis.call('DEL', KEYS[1])
      if ARGV[2] ~= '' then redis.call('HSET', KEYS[1], 'manifest', ARGV[2]) end
      for i = 3, #ARGV do redis.call('HSET', KEYS[1], ARGV[i], counts[i]) end
      return 1
      """;

  private static final String COUNT =
      """
      if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then return -1 end
      if ARGV[2] == '0' then return tonumber(redis.call('HGET', KEYS[1], ARGV[1])) end
      return redis.call('HINCRBY', KEYS[1], ARGV[1], ARGV[2])
      """;

  final Link link;
  final String name;
  private final byte[] key;
  private final int chosenReplicas;

  Catalog(Link link, String name, int chosenReplicas) {
    this.chosenReplicas = chosenReplicas;
    if (name.isEmpty()) {
      throw new IllegalArgumentException("a shared filter needs a name");
    }
    this.link = link;
    this.name = name;
    key = ("bitsieve:manifest:" + name).getBytes(UTF_8);
  }

  /** Returns the replicas that a change must reach: those that the caller chose, if it did. */
  int replicas(Manifest manifest) {
    return chosenReplicas >= 0 ? chosenReplicas : manifest.replicas();
  }

  Manifest read() {
    link.checkPrimary();
    String text = link.read(Command.of(CommandType.HGET, key).add("manifest")).texts().get(0);
    try {
      return Manifest.decode(text);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new FilterUnavailableException(
          this + " has a manifest that cannot be read: " + e.getMessage(), e);
    }
  }

  /** Replaces the manifest, unless another client has changed it. */
  boolean swap(Manifest from, Manifest to) {
    Command swap = Command.script(SWAP, key).add(from.encode()).add(to.encode());
    Stream.of(to.current(), to.next())
        .filter(Objects::nonNull)
        .forEach(generation -> swap.add(field(generation)));
    return link.write(swap, replicas(to)).number(0) == 1;
  }

  /** Adds to a generation's count and returns it, or -1 if the generation is no longer listed. */
  long count(Generation generation, long added) {
    return link.write(Command.script(COUNT, key).add(field(generation)).add(added), 0).number(0);
  }

  private static String field(Generation generation) {
    return "bits " + generation.id();
  }

  FilterUnavailableException lost(String what) {
    return new FilterUnavailableException(
        this + " " + what + " (deleted, evicted, expired or flushed); publish or rebuild it", null);
  }

  @Override
  public String toString() {
    return "the shared filter \"" + name + "\"";
  }
}
