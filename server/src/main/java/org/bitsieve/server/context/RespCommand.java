package org.bitsieve.server.context;

import org.bitsieve.server.journal.Lane;
import org.bitsieve.server.journal.Priority;
import org.bitsieve.server.keyspace.Keyspace;
import org.bitsieve.server.resp.Limits;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.RespRequest;

/**
 * A command that the server knows.
 *
 * @param number its place among all commands
 * @param arity its words, the name included; if negative, the least it may have
 */
public record RespCommand(int number, String name, int arity, Effect effect, Handler handler) {
  /** More items than this could keep the event loop's other clients waiting. */
  private static final int QUICK_ITEMS = 256;

  /** Covers the fixed fields of a time, a creation and an add. */
  private static final int RECORD_BYTES = 64;

  /** Writes one reply, or throws a {@link RespException}. */
  public interface Handler {
    void run(Context context, RespRequest request, Replies out);
  }

  /** What a command does to the keys, which decides where it runs. */
  public enum Effect {
    /** Nothing; and it is neither queued by MULTI nor in need of a login. */
    HANDSHAKE,
    /** Nothing; and it is not queued by MULTI. */
    TRANSACTION,
    NONE,
    READS,
    /** Reads, for a time that grows with the number of keys or clients. */
    SLOW_READ,
    /** Reads, while nothing changes. */
    EXCLUSIVE_READ,
    /** Adds items, to a key that is small if it is new. */
    ADDS,
    WRITES,
    /** May make an item that was present absent. */
    REMOVES,
    /** Whatever the commands that it calls do. */
    SCRIPT;

    public boolean writes() {
      return this == ADDS || this == WRITES || this == REMOVES;
    }

    public boolean reads() {
      return this == READS || this == SLOW_READ;
    }
  }

  public boolean takes(int words) {
    return arity < 0 ? words >= -arity : words == arity;
  }

  /**
   * Bounds the journal's space that a request can take: its records, and the deletion of a key that
   * it makes. So that key's name counts three times. Items are logged as hashes.
   */
  public long journalBytes(RespRequest request) {
    if (!effect.writes()) {
      return 0;
    }
    long words =
        effect == Effect.ADDS
            ? 3L * request.length(1)
            : request.span() + 2L * Math.min(request.span(), Limits.SMALL_BYTES);
    return RECORD_BYTES + Keyspace.DELETION_BYTES + words + (long) Long.BYTES * request.size();
  }

  public Priority priority() {
    if (effect != Effect.REMOVES) {
      return Priority.ORDINARY;
    }
    return switch (name) {
      case "del", "unlink", "flushdb", "flushall" -> Priority.DELETION;
      default -> Priority.ORDINARY;
    };
  }

  public Lane lane(RespRequest request) {
    return switch (effect) {
      case TRANSACTION -> Lane.LOOP;
      case HANDSHAKE, NONE, READS -> request.size() > QUICK_ITEMS ? Lane.POOL : Lane.LOOP;
      // Clients name themselves as they connect, which must not wait for a slow KEYS.
      case SLOW_READ -> name.equals("client") && !request.is(1, "list") ? Lane.LOOP : Lane.POOL;
      // Only a single add can be begun again on the writer's thread with no effect on its reply.
      case ADDS -> request.size() > 3 ? Lane.WRITER : Lane.ADDER;
      case EXCLUSIVE_READ, WRITES, REMOVES, SCRIPT -> Lane.WRITER;
    };
  }
}
