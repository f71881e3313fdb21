package org.bitsieve.redis.filter;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.bitsieve.redis.client.RedisCommand;
import org.bitsieve.redis.client.RedisCommand.Reply;
import org.bitsieve.redis.client.RetryingClient.Mode;
import org.bitsieve.spi.BloomShape;

/**
 * Looks up or adds some hashes in one generation, with one BITFIELD for the keys of each piece. The
 * same command reads the piece's header, so no answer is taken from a piece that is not this
 * generation's. BITFIELD, and not a script, because it costs the server a third as much.
 */
public final class Probes {
  /** Each takes four arguments, and some hosted services allow a command only 3,999. */
  private static final int MAX_FIELDS = 990;

  private static final byte[] GET = "GET".getBytes(US_ASCII);
  private static final byte[] SET = "SET".getBytes(US_ASCII);
  private static final byte[] INCRBY = "INCRBY".getBytes(US_ASCII);
  private static final byte[] WORD = "i64".getBytes(US_ASCII);
  private static final byte[] BIT = "u1".getBytes(US_ASCII);
  private static final byte[] ONE = "1".getBytes(US_ASCII);

  /** For each hash: whether it was present, or for adds whether it was new. */
  final boolean[] answers;

  /** The pieces that were missing, or another generation's. Their keys' answers mean nothing. */
  final Set<Integer> lostPieces = new HashSet<>();

  /** The highest notice that the pieces held. */
  long latestNotice;

  long bitsSet;

  private final Generation generation;
  private final BloomShape shape;
  private final long[] hashes;
  private final boolean adds;
  private final List<Integer> ends = new ArrayList<>();

  /** Each is a piece's number and then a hash's index, so sorting keeps a piece's keys in order. */
  private final long[] order;

  private Probes(Pieces pieces, KeyBatch keys, boolean adds) {
    generation = pieces.generation();
    shape = generation.shape();
    hashes = keys.hashes(generation.hasher());
    this.adds = adds;
    answers = new boolean[hashes.length];
    order = new long[hashes.length];
    Arrays.setAll(order, i -> (shape.word(hashes[i], 0) / generation.pieceWords()) << 32 | i);
    Arrays.sort(order);
    List<RedisCommand> commands = new ArrayList<>();
    int most = MAX_FIELDS / shape.hashes();
    for (int from = 0, to = 0; from < order.length; from = to) {
      while (to < order.length && to - from < most && piece(to) == piece(from)) {
        to++;
      }
      commands.add(command(pieces.key(piece(from)), from, to));
      ends.add(to);
    }
    take(pieces.catalog().run(commands, pieces.roster(), adds ? Mode.WRITE : Mode.READ));
  }

  static boolean[] lookUp(Pieces pieces, KeyBatch keys) {
    return new Probes(pieces, keys, false).requireWhole().answers;
  }

  public static Probes add(Pieces pieces, KeyBatch keys) {
    Probes probes = new Probes(pieces, keys, true);
    pieces.deleteBlank(probes.lostPieces);
    return probes;
  }

  /** Throws {@link LostPiece} unless every piece was this generation's. */
  Probes requireWhole() {
    if (!lostPieces.isEmpty()) {
      throw new LostPiece(lostPieces.iterator().next());
    }
    return this;
  }

  private int piece(int place) {
    return (int) (order[place] >>> 32);
  }

  private RedisCommand command(byte[] key, int from, int to) {
    RedisCommand command = RedisCommand.bitfield(key, adds);
    command.add(GET).add(WORD).add(Pieces.ID_BIT);
    if (adds) {
      command.add(GET).add(WORD).add(Pieces.NOTICE_BIT);
      // The count also makes every add a change, without which WAIT in Redis 7.2 would ignore it.
      command.add(INCRBY).add(WORD).add(Pieces.ADDS_BIT).add(ONE);
    }
    long base = Pieces.HEADER_WORDS - generation.firstWord(piece(from));
    for (int place = from; place < to; place++) {
      long hash = hashes[(int) order[place]];
      for (int probe = 0; probe < shape.probes(); probe++) {
        long start = Long.SIZE * (base + shape.word(hash, probe));
        if (!adds) {
          command.add(GET).add(WORD).add(start);
        }
        // Redis counts a word's bits from the top.
        for (long mask = adds ? shape.mask(hash, probe) : 0; mask != 0; mask &= mask - 1) {
          command.add(SET).add(BIT).add(start + 63 - Long.numberOfTrailingZeros(mask)).add(ONE);
        }
      }
    }
    return command;
  }

  private void take(List<Reply> replies) {
    for (int i = 0, from = 0; i < replies.size(); from = ends.get(i++)) {
      Reply reply = replies.get(i);
      if (reply.number(0) != generation.id()) {
        lostPieces.add(piece(from));
        // An add is new only if it is so in every generation, so true leaves that to the others.
        for (int place = from; place < ends.get(i); place++) {
          answers[(int) order[place]] = true;
        }
      } else {
        latestNotice = Math.max(latestNotice, adds ? reply.number(1) : 0);
        takeKeys(reply, from, ends.get(i));
      }
    }
  }

  /** A key was absent if any of its bits was 0. A lookup gets words, and an add the old bits. */
  private void takeKeys(Reply reply, int from, int to) {
    for (int place = from, field = adds ? 3 : 1; place < to; place++) {
      int zeros = 0;
      for (int probe = 0; probe < shape.probes(); probe++) {
        long mask = shape.mask(hashes[(int) order[place]], probe);
        if (adds) {
          for (; mask != 0; mask &= mask - 1) {
            zeros += reply.number(field++) == 0 ? 1 : 0;
          }
        } else {
          zeros += Long.bitCount(mask & ~reply.number(field++));
        }
      }
      bitsSet += adds ? zeros : 0;
      answers[(int) order[place]] = adds ? zeros > 0 : zeros == 0;
    }
  }
}
