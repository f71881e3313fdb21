package org.bitsieve.server;

/**
 * A command that the server knows.
 *
 * @param arity its words, the name included; if negative, the least it may have
 */
record Command(String name, int arity, Effect effect, Handler handler) {
  /** More items than this could keep the event loop's other clients waiting. */
  private static final int QUICK_ITEMS = 256;

  /** Covers the fixed fields of a time, a creation and an add. */
  private static final int RECORD_BYTES = 64;

  /** Writes one reply, or throws a {@link Refusal}. */
  interface Handler {
    void run(Session session, Request request, Replies out);
  }

  /** What a command does to the keys, which decides where it runs. */
  enum Effect {
    /** Nothing; and it is neither queued by MULTI nor in need of a login. */
    GREETS,
    /** Nothing; and it is not queued by MULTI. */
    TRANSACTS,
    NONE,
    READS,
    /** Reads, for a time that grows with the number of keys or clients. */
    SURVEYS,
    /** Reads, while nothing changes. */
    FREEZES,
    /** Adds items, to a key that is small if it is new. */
    ADDS,
    WRITES,
    /** May make an item that was present absent. */
    REMOVES;

    boolean writes() {
      return this == ADDS || this == WRITES || this == REMOVES;
    }

    boolean reads() {
      return this == READS || this == SURVEYS;
    }
  }

  boolean takes(int words) {
    return arity < 0 ? words >= -arity : words == arity;
  }

  /** Bounds the bytes that a request can add to the journal. Items are logged as hashes. */
  long mostRecorded(Request request) {
    long names = effect == Effect.ADDS ? 2L * request.length(1) : 2L * request.span();
    return effect.writes() ? RECORD_BYTES + names + (long) Long.BYTES * request.size() : 0;
  }

  Lane lane(Request request) {
    return switch (effect) {
      case TRANSACTS -> Lane.LOOP;
      case GREETS, NONE, READS -> request.size() > QUICK_ITEMS ? Lane.POOL : Lane.LOOP;
      // Clients name themselves as they connect, which must not wait for a slow KEYS.
      case SURVEYS -> name.equals("client") && !request.is(1, "list") ? Lane.LOOP : Lane.POOL;
      // Only a single add can be begun again on the writer's thread with no effect on its reply.
      case ADDS -> request.size() > 3 ? Lane.WRITER : Lane.ADDER;
      case FREEZES, WRITES, REMOVES -> Lane.WRITER;
    };
  }
}
