package org.bitsieve.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.bitsieve.redis.Command.Reply;
import org.bitsieve.redis.Exchange.Mode;
import org.bitsieve.spi.BloomShape;

/**
 * Looks up or adds some hashes in one generation, with one BITFIELD for the keys of each piece. The
 * same command reads the piece's header, so no answer is taken from a piece that is not this
 * generation's. BITFIELD, and not a script, because it costs the server a third as much.
 */
final class Probes {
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
  final Set<Integer> missingOrStalePieces = new HashSet<>();

  /** The notices that the pieces held. */
  final Set<Long> notices = new HashSet<>();

  long bitsSet;

  private final Generation generation;
  private final BloomShape shape;
  private final long[] hashes;
  private final boolean adds;
  private final List<Command> commands = new ArrayList<>();
  private final List<Integer> ends = new ArrayList<>();

  /** Each is a piece's number and then a hash's index, so sorting keeps a piece's keys in order. */
  private final long[] order;

  private Probes(String name, Generation generation, long[] hashes, boolean adds) {
    this.generation = generation;
    this.shape = generation.shape();
    this.hashes = hashes;
    this.adds = adds;
    answers = new boolean[hashes.length];
    order = new long[hashes.length];
    Arrays.setAll(order, i -> (shape.word(hashes[i], 0) / generation.pieceWords()) << 32 | i);
    Arrays.sort(order);
    int most = MAX_FIELDS / shape.hashes();
    for (int from = 0, to = 0; from < order.length; from = to) {
      while (to < order.length && to - from < most && piece(to) == piece(from)) {
        to++;
      }
      commands.add(command(name, from, to));
      ends.add(to);
    }
  }

  static Probes lookUp(Catalog catalog, Generation generation, long[] hashes, Roster roster) {
    Probes probes = new Probes(catalog.name, generation, hashes, false);
    return probes.take(catalog.run(probes.commands, roster, Mode.READ));
  }

  static Probes add(Catalog catalog, Generation generation, long[] hashes, Roster roster) {
    Probes probes = new Probes(catalog.name, generation, hashes, true);
    probes.take(catalog.run(probes.commands, roster, Mode.WRITE));
    new Pieces(catalog, generation, roster).deleteBlank(probes.missingOrStalePieces);
    return probes;
  }

  private int piece(int place) {
    return (int) (order[place] >>> 32);
  }

  private Command command(String name, int from, int to) {
    Command command =
        Command.bitfield(generation.key(name, piece(from)), adds)
            .add(GET)
            .add(WORD)
            .add(Pieces.ID_BIT);
    if (adds) {
      // The count also makes every add a change, without which Redis 7.2 would have WAIT pass over
      // it.
      command
          .add(GET)
          .add(WORD)
          .add(Pieces.NOTICE_BIT)
          .add(INCRBY)
          .add(WORD)
          .add(Pieces.ADDS_BIT)
          .add(ONE);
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

  private Probes take(List<Reply> replies) {
    for (int i = 0, from = 0; i < replies.size(); from = ends.get(i++)) {
      Reply reply = replies.get(i);
      if (reply.number(0) != generation.id()) {
        missingOrStalePieces.add(piece(from));
        // No verdict here must outvote another generation's.
        for (int place = from; place < ends.get(i); place++) {
          answers[(int) order[place]] = true;
        }
      } else if (adds) {
        notices.add(reply.number(1));
        takeAdds(reply, from, ends.get(i));
      } else {
        takeWords(reply, from, ends.get(i));
      }
    }
    return this;
  }

  private void takeWords(Reply reply, int from, int to) {
    for (int place = from, field = 1; place < to; place++) {
      long missing = 0;
      for (int probe = 0; probe < shape.probes(); probe++) {
        missing |= shape.mask(hashes[(int) order[place]], probe) & ~reply.number(field++);
      }
      answers[(int) order[place]] = missing == 0;
    }
  }

  private void takeAdds(Reply reply, int from, int to) {
    for (int place = from, field = 3; place < to; place++) {
      long before = bitsSet;
      for (int probe = 0; probe < shape.probes(); probe++) {
        for (int bits = Long.bitCount(shape.mask(hashes[(int) order[place]], probe));
            bits > 0;
            bits--) {
          bitsSet += 1 - reply.number(field++);
        }
      }
      answers[(int) order[place]] = bitsSet > before;
    }
  }
}
