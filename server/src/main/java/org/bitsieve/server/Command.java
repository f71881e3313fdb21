package org.bitsieve.server;

/**
 * A command that the server knows.
 *
 * @param arity its words, the name included; if negative, the least it may have
 */
record Command(String name, int arity, Effect effect, Handler handler) {
  /** More items than this could keep the event loop's other clients waiting. */
  private static final int QUICK_ITEMS = 256;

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

  Lane lane(Request request) {
    return switch (effect) {
      case GREETS, TRANSACTS, NONE -> Lane.LOOP;
      case READS -> request.size() > QUICK_ITEMS ? Lane.POOL : Lane.LOOP;
      case SURVEYS -> Lane.POOL;
      case ADDS -> request.size() > QUICK_ITEMS ? Lane.WRITER : Lane.ADDER;
      case FREEZES, WRITES, REMOVES -> Lane.WRITER;
    };
  }
}
