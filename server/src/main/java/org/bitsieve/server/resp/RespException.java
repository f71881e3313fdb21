package org.bitsieve.server.resp;

import static java.util.Objects.requireNonNull;

/** Ends a command with an error reply. The message is the reply, with its code if it has one. */
public class RespException extends RuntimeException {
  public static final String NOT_AN_INTEGER = "ERR value is not an integer or out of range";
  public static final String SYNTAX = "ERR syntax error";

  public RespException(String reply) {
    super(reply, null, false, false);
  }

  public static RespException arity(String command) {
    return new RespException("ERR wrong number of arguments for '" + command + "' command");
  }

  public static RespException wrongType() {
    return new RespException("WRONGTYPE Operation against a key holding the wrong kind of value");
  }

  public static RespException unknownSubcommand(RespRequest request) {
    return new RespException("ERR unknown subcommand '" + request.text(1) + "'");
  }

  public String reply() {
    return requireNonNull(getMessage());
  }
}
