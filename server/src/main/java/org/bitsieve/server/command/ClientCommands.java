package org.bitsieve.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.bitsieve.server.context.Client;
import org.bitsieve.server.context.Context;
import org.bitsieve.server.resp.Name;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.server.resp.RespRequest;

/** The commands about a client's own connection. */
final class ClientCommands {
  /** The Redis release whose replies these are; clients choose features by it. */
  static final String REDIS_VERSION = "7.2.0";

  private static final Pattern LABEL = Pattern.compile("[!-~]*");

  private ClientCommands() {}

  static void hello(Context context, RespRequest request, Replies out) {
    int protocol = out.protocol();
    if (request.size() > 1) {
      String unreadable = "ERR Protocol version is not an integer or out of range";
      protocol = (int) request.integer(1, 2, 3, unreadable, "NOPROTO unsupported protocol version");
    }
    String name = context.client.name;
    for (int at = 2; at < request.size(); ) {
      if (request.is(at, "auth") && at + 2 < request.size()) {
        logIn(context, request.text(at + 1), request.bytes(at + 2));
        at += 3;
      } else if (request.is(at, "setname") && at + 1 < request.size()) {
        name = label(request, at + 1);
        at += 2;
      } else {
        throw new RespException("ERR Syntax error in HELLO option '" + request.text(at) + "'");
      }
    }
    if (!context.client.loggedIn) {
      throw new RespException("NOAUTH Authentication required.");
    }
    context.client.name = name;
    out.useProtocol(protocol);
    describe(context, out);
  }

  private static void describe(Context context, Replies out) {
    out.map(7);
    List.of("server", "redis", "version", REDIS_VERSION, "proto").forEach(out::bulk);
    out.integer(out.protocol());
    out.bulk("id");
    out.integer(context.client.id);
    List.of("mode", "standalone", "role", "master", "modules").forEach(out::bulk);
    ServerCommands.listModules(out);
  }

  static void auth(Context context, RespRequest request, Replies out) {
    if (request.size() > 3) {
      throw new RespException(RespException.SYNTAX);
    }
    if (request.size() == 2 && context.services.settings().password() == null) {
      throw new RespException(
          "ERR AUTH <password> called without any password configured for the default user."
              + " Are you sure your configuration is correct?");
    }
    logIn(
        context,
        request.size() == 3 ? request.text(1) : "default",
        request.bytes(request.size() - 1));
    out.ok();
  }

  private static void logIn(Context context, String user, byte[] given) {
    String password = context.services.settings().password();
    // Its time depends only on the length of its first argument.
    boolean right = password == null || MessageDigest.isEqual(given, password.getBytes(UTF_8));
    if (!right || !user.equals("default")) {
      throw new RespException("WRONGPASS invalid username-password pair or user is disabled.");
    }
    context.client.loggedIn = true;
  }

  static void quit(Context context, RespRequest request, Replies out) {
    out.ok();
    context.end();
  }

  static void ping(Context context, RespRequest request, Replies out) {
    switch (request.size()) {
      case 1 -> out.status("PONG");
      case 2 -> out.bulk(request.data(), request.offset(1), request.length(1));
      default -> throw RespException.arity("ping");
    }
  }

  static void select(Context context, RespRequest request, Replies out) {
    context.client.database = database(request, 1);
    out.ok();
  }

  static int database(RespRequest request, int index) {
    String outOfRange = "ERR DB index is out of range";
    return (int)
        request.integer(index, 0, Name.DATABASES - 1, RespException.NOT_AN_INTEGER, outOfRange);
  }

  static void client(Context context, RespRequest request, Replies out) {
    Client client = context.client;
    switch (request.lowerCase(1) + "/" + (request.size() - 2)) {
      case "id/0" -> out.integer(client.id);
      case "info/0" -> out.bulk(client + "\n");
      case "list/0" ->
          out.bulk(
              context.services.clients().all().stream()
                  .map(other -> other + "\n")
                  .collect(Collectors.joining()));
      case "getname/0" -> {
        if (client.name.isEmpty()) {
          out.nothing();
        } else {
          out.bulk(client.name);
        }
      }
      case "setname/1" -> {
        client.name = label(request, 2);
        out.ok();
      }
      case "setinfo/2" -> {
        switch (request.lowerCase(2)) {
          case "lib-name" -> client.library = label(request, 3);
          case "lib-ver" -> client.libraryVersion = label(request, 3);
          default -> throw new RespException("ERR Unrecognized option '" + request.text(2) + "'");
        }
        out.ok();
      }
      default -> throw RespException.unknownSubcommand(request);
    }
  }

  /** A label goes into CLIENT LIST, where a space or a line end would forge a field. */
  private static String label(RespRequest request, int index) {
    if (!LABEL.matcher(request.text(index)).matches()) {
      throw new RespException(
          "ERR Client names cannot contain spaces, newlines or special characters.");
    }
    return request.text(index);
  }
}
