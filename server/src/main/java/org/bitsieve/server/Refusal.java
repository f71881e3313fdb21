package org.bitsieve.server;

import static java.util.Objects.requireNonNull;

/** Ends a command with an error reply. The message is the reply, with its code if it has one. */
class Refusal extends RuntimeException {
  static final String NOT_AN_INTEGER = "ERR value is not an integer or out of range";
  static final String SYNTAX = "ERR syntax error";

  Refusal(String reply) {
    super(reply, null, false, false);
  }

  static Refusal arity(String command) {
    return new Refusal("ERR wrong number of arguments for '" + command + "' command");
  }

  static Refusal wrongType() {
    return new Refusal("WRONGTYPE Operation against a key holding the wrong kind of value");
  }

  static Refusal unknownSubcommand(Request request) {
    return new Refusal("ERR unknown subcommand '" + request.text(1) + "'");
  }

  String reply() {
    return requireNonNull(getMessage());
  }
}
