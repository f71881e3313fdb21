package org.bitsieve.redis.filter;

import io.lettuce.core.protocol.CommandType;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToLongBiFunction;
import java.util.stream.IntStream;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.redis.client.RedisCommand;
import org.bitsieve.redis.client.RedisCommand.Reply;
import org.bitsieve.redis.client.RetryingClient.Mode;
import org.bitsieve.redis.trust.Roster;
import org.bitsieve.spi.WordArray;
import org.bitsieve.store.Workspace;

/**
 * Work on all the pieces of a generation. A piece is a Redis string of big-endian words: the
 * generation's id, the latest notice or 0, a count of add commands, a spare, then its bits.
 */
public record Pieces(Catalog catalog, Generation generation, Roster roster) {
  static final int HEADER_WORDS = 4;
  static final int ID_BIT = 0;
  static final int NOTICE_BIT = 64;
  static final int ADDS_BIT = 128;

  /** Commands in flight at once; each may carry a megabyte. */
  private static final int ROUND = 16;

  private static final String IF_OURS =
      "if redis.call('GETRANGE', KEYS[1], 0, 7) ~= ARGV[1] then return -1 end\n";
  private static final String IS_LATER =
      """
      local function isLater(stored, ours)
        if #stored < 8 then return false end
        local a, b = struct.unpack('>I4I4', stored)
        local c, d = struct.unpack('>I4I4', ours)
        return a > c or (a == c and b > d)
      end
      """;

  /** Redis checks its memory limit only at a script's first write, and not if that is a DEL. */
  private static final String CREATE =
      IS_LATER
          + """
      local stored = redis.call('GETRANGE', KEYS[1], 0, 7)
      if isLater(stored, ARGV[1]) then return -1 end
      if stored ~= ARGV[1] then
        redis.call('SET', KEYS[1], '')
        redis.call('DEL', KEYS[1])
        redis.call('SETRANGE', KEYS[1], ARGV[2], '\\0')
      end
      return redis.call('SETRANGE', KEYS[1], 0, ARGV[1])
      """;

  /** It always writes, since WAIT passes over a command that changed nothing. */
  private static final String ANNOUNCE =
      IS_LATER
          + IF_OURS
          + """
      local stored = redis.call('GETRANGE', KEYS[1], 8, 15)
      redis.call('SETRANGE', KEYS[1], 8, isLater(stored, ARGV[2]) and stored or ARGV[2])
      return redis.call('BITCOUNT', KEYS[1], 16, 23)
      """;

  private static final String MERGE =
      IF_OURS
          + """
          redis.call('SET', KEYS[2], ARGV[2])
          redis.call('BITOP', 'OR', KEYS[1], KEYS[1], KEYS[2])
          return redis.call('DEL', KEYS[2])
          """;
  private static final String COUNT =
      IF_OURS + "return redis.call('BITCOUNT', KEYS[1], 32, ARGV[2])";
  private static final String DELETE = IF_OURS + "return redis.call('DEL', KEYS[1])";

  private static byte[] word(long value) {
    return ByteBuffer.allocate(Long.BYTES).putLong(value).array();
  }

  byte[] key(int piece) {
    return Generation.key(catalog.name, generation.side(), piece);
  }

  private int bytesIn(int piece) {
    return Long.BYTES * (HEADER_WORDS + generation.wordsIn(piece));
  }

  private RedisCommand script(String source, int piece) {
    return RedisCommand.script(source, key(piece)).add(word(generation.id()));
  }

  /**
   * Runs a command on every piece, and returns the sum of what {@code use} makes of the replies.
   */
  private long each(
      IntFunction<RedisCommand> command, Mode mode, ToLongBiFunction<Reply, Integer> use) {
    long sum = 0;
    for (int from = 0; from < generation.pieces(); from += ROUND) {
      int to = Math.min(generation.pieces(), from + ROUND);
      List<Reply> replies =
          catalog.run(IntStream.range(from, to).mapToObj(command).toList(), roster, mode);
      for (int piece = from; piece < to; piece++) {
        sum += use.applyAsLong(replies.get(piece - from), piece);
      }
    }
    return sum;
  }

  private long requireOurs(Reply reply, int piece) {
    if (reply.number(0) < 0) {
      throw new LostPiece(piece);
    }
    return reply.number(0);
  }

  /** Makes them empty, each at its full size so that it is never copied to grow. */
  void create() {
    each(piece -> script(CREATE, piece).add(bytesIn(piece) - 1L), Mode.WRITE, (reply, piece) -> 0);
  }

  /**
   * Puts a notice in every piece, which makes a client with an older manifest read it again after
   * its next add. Tells whether any piece has, or may have, taken an add.
   */
  boolean announce(long notice) {
    IntFunction<RedisCommand> announce = piece -> script(ANNOUNCE, piece).add(word(notice));
    return each(announce, Mode.WRITE, (reply, piece) -> Math.abs(reply.number(0))) > 0;
  }

  /** Sets the bits of a table of this shape, and keeps those that adds have set. */
  void merge(WordArray words) {
    long[] part = new long[generation.pieceWords()];
    each(
        piece -> {
          ByteBuffer bytes = ByteBuffer.allocate(bytesIn(piece));
          words.read(generation.firstWord(piece), part, 0, generation.wordsIn(piece));
          bytes.asLongBuffer().put(HEADER_WORDS, part, 0, generation.wordsIn(piece));
          return RedisCommand.script(MERGE, key(piece), Generation.key(catalog.name, 2, piece))
              .add(word(generation.id()))
              .add(bytes.array());
        },
        Mode.WRITE,
        this::requireOurs);
  }

  /** Counts the set bits, and checks that no piece is lost. */
  public long countBits() {
    return each(
        piece -> script(COUNT, piece).add(bytesIn(piece) - 1L), Mode.HINT, this::requireOurs);
  }

  public BloomFilter download(Workspace workspace) {
    WordArray words = WordArray.allocate(generation.shape().words(), workspace);
    long[] part = new long[generation.pieceWords()];
    each(
        piece -> RedisCommand.of(CommandType.GETRANGE, key(piece)).add(0).add(bytesIn(piece) - 1L),
        Mode.HINT,
        (reply, piece) -> {
          ByteBuffer bytes = ByteBuffer.wrap(reply.bytes(0));
          if (bytes.capacity() != bytesIn(piece) || bytes.getLong(0) != generation.id()) {
            throw new LostPiece(piece);
          }
          bytes.asLongBuffer().get(HEADER_WORDS, part, 0, generation.wordsIn(piece));
          words.write(generation.firstWord(piece), part, 0, generation.wordsIn(piece));
          return 0;
        });
    return generation.shape().filterOf(words, generation.hasher(), workspace);
  }

  /** A client that then finds one missing reads the manifest again. */
  void delete() {
    each(piece -> deleteIfId(key(piece), word(generation.id())), Mode.WRITE, (reply, piece) -> 0);
  }

  /** Deletes what an add made of pieces that were missing. They have no id, and are of no use. */
  void deleteBlank(Collection<Integer> pieces) {
    if (!pieces.isEmpty()) {
      catalog.run(
          pieces.stream().map(i -> deleteIfId(key(i), word(0))).toList(), roster, Mode.HINT);
    }
  }

  static RedisCommand deleteIfId(byte[] key, byte[] id) {
    return RedisCommand.script(DELETE, key).add(id);
  }
}
