package org.bitsieve.redis;

import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.bitsieve.redis.Command.Reply;
import org.bitsieve.redis.Exchange.Mode;

/** The pieces of a name whose manifest lists no generation. Clients may still be reading them. */
final class Strays {
  /** Pieces are looked for in rounds of this many, on both sides, until a round has none. */
  private static final int ROUND = 256;

  private Strays() {}

  static boolean exist(Catalog catalog) {
    return !deletions(catalog, 0).isEmpty();
  }

  /** Deletes them from every server of a roster, and tells whether there were any. */
  static boolean delete(Catalog catalog, Roster roster) {
    List<List<Command>> rounds = new ArrayList<>();
    List<Command> round = deletions(catalog, 0);
    while (!round.isEmpty()) {
      rounds.add(round);
      round = deletions(catalog, rounds.size());
    }
    // Another client may begin a generation at any moment. Only an id that was seen while there was
    // none is a stray's, so the manifest is read second, and the deletion is by id.
    if (rounds.isEmpty() || !catalog.peek().manifest().isEmpty()) {
      return false;
    }
    // From the end, so that whoever finds the first round empty knows that all are.
    for (int i = rounds.size() - 1; i >= 0; i--) {
      catalog.run(rounds.get(i), roster, Mode.WRITE);
    }
    return true;
  }

  private static List<Command> deletions(Catalog catalog, int round) {
    List<Command> reads =
        IntStream.range(0, 2 * ROUND)
            .mapToObj(i -> Generation.key(catalog.name, i % 2, round * ROUND + i / 2))
            .map(key -> Command.of(CommandType.GETRANGE, key).add(0).add(Long.BYTES - 1))
            .toList();
    List<Reply> ids = catalog.run(reads, Roster.NONE, Mode.HINT);
    return IntStream.range(0, reads.size())
        .filter(i -> ids.get(i).bytes(0).length > 0)
        .mapToObj(i -> Pieces.deleteIfId(reads.get(i).key, ids.get(i).bytes(0)))
        .toList();
  }

  /**
   * Returns once every server of a roster has all that was done to the pieces so far, also by other
   * clients.
   */
  static void sync(Catalog catalog, Roster roster) {
    catalog.run(
        IntStream.range(0, ROUND)
            .mapToObj(piece -> Generation.key(catalog.name, 2, piece))
            .map(scratch -> Command.of(CommandType.PSETEX, scratch).add(1).add(""))
            .toList(),
        roster,
        Mode.WRITE);
  }
}
