package org.bitsieve.redis.filter;

import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.bitsieve.redis.client.RedisCommand;
import org.bitsieve.redis.client.RedisCommand.Reply;
import org.bitsieve.redis.client.RetryingClient.Mode;
import org.bitsieve.redis.trust.Roster;

/** The pieces of a name whose manifest lists no generation. Clients may still be reading them. */
public final class OrphanPieces {
  /** Pieces are looked for in rounds of this many, on both sides, until a round has none. */
  private static final int ROUND = 256;

  private OrphanPieces() {}

  public static boolean exist(Catalog catalog) {
    return !deletions(catalog, 0).isEmpty();
  }

  /** Deletes them from every server of a roster, and tells whether there were any. */
  public static boolean delete(Catalog catalog, Roster roster) {
    List<List<RedisCommand>> rounds = new ArrayList<>();
    List<RedisCommand> round = deletions(catalog, 0);
    while (!round.isEmpty()) {
      rounds.add(round);
      round = deletions(catalog, rounds.size());
    }
    // Another client may begin a generation at any moment. Only an id that was seen while there was
    // none is an orphan's, so the manifest is read second, and the deletion is by id.
    if (rounds.isEmpty() || !catalog.peek().manifest().isEmpty()) {
      return false;
    }
    // From the end, so that whoever finds the first round empty knows that all are.
    for (int i = rounds.size() - 1; i >= 0; i--) {
      catalog.run(rounds.get(i), roster, Mode.WRITE);
    }
    return true;
  }

  private static List<RedisCommand> deletions(Catalog catalog, int round) {
    List<RedisCommand> reads =
        IntStream.range(0, 2 * ROUND)
            .mapToObj(i -> Generation.key(catalog.name, i % 2, round * ROUND + i / 2))
            .map(key -> RedisCommand.of(CommandType.GETRANGE, key).add(0).add(Long.BYTES - 1))
            .toList();
    List<Reply> ids = catalog.run(reads, Roster.NONE, Mode.HINT);
    return IntStream.range(0, reads.size())
        .filter(i -> ids.get(i).bytes(0).length > 0)
        .mapToObj(i -> Pieces.deleteIfId(reads.get(i).key, ids.get(i).bytes(0)))
        .toList();
  }

  /** Returns once every server of a roster has every client's changes to the pieces so far. */
  public static void sync(Catalog catalog, Roster roster) {
    catalog.run(
        IntStream.range(0, ROUND)
            .mapToObj(piece -> Generation.key(catalog.name, 2, piece))
            .map(scratch -> RedisCommand.of(CommandType.PSETEX, scratch).add(1).add(""))
            .toList(),
        roster,
        Mode.WRITE);
  }
}
