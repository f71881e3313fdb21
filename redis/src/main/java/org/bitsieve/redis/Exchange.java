package org.bitsieve.redis;

import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import org.bitsieve.redis.Command.Reply;
import org.jspecify.annotations.Nullable;

/** One pipeline of commands. A later attempt sends only those that have not succeeded. */
final class Exchange {
  /** What a pipeline does, which decides its connection and whether it waits for replicas. */
  enum Mode {
    READ,
    /** A write that may be lost. */
    HINT,
    WRITE
  }

  private final Topology topology;
  private final List<Command> commands;
  private final Roster roster;
  private final Mode mode;
  private final @Nullable Reply[] replies;

  /** Where a command must go next, because its slot is being migrated. */
  private final @Nullable String[] redirects;

  Exchange(Topology topology, List<Command> commands, Roster roster, Mode mode) {
    this.topology = topology;
    this.commands = commands;
    this.roster = roster;
    this.mode = mode;
    replies = new Reply[commands.size()];
    redirects = new String[commands.size()];
  }

  List<Reply> attempt(long deadline) {
    boolean redirected;
    do {
      redirected = false;
      RuntimeException failure = null;
      for (Share share : send(deadline)) {
        try {
          redirected |= share.collect(deadline);
        } catch (RuntimeException e) {
          failure = failure == null ? e : failure;
        }
      }
      if (failure != null) {
        throw failure;
      }
    } while (redirected);
    return List.of(replies);
  }

  private Collection<Share> send(long deadline) {
    Map<Node, Share> shares = new HashMap<>(2);
    boolean write = mode != Mode.READ;
    for (int i = 0; i < replies.length; i++) {
      if (replies[i] == null) {
        String redirect = redirects[i];
        redirects[i] = null;
        Node node =
            redirect == null
                ? topology.primaryOf(commands.get(i).key, write, deadline)
                : topology.at(redirect, write, deadline);
        shares.computeIfAbsent(node, n -> new Share(n, deadline)).send(i, redirect != null);
      }
    }
    shares.values().forEach(Share::end);
    return shares.values();
  }

  /** The commands that go to one server. */
  private final class Share {
    private final Node node;
    private final @Nullable ReplicaWait replicas;
    private final List<Integer> indexes = new ArrayList<>();
    private final List<Future<Reply>> sent = new ArrayList<>();

    Share(Node node, long deadline) {
      this.node = node;
      Server server = node.server();
      if (!server.isPrimary() || !roster.believes(server)) {
        server = Link.requirePrimary(node, deadline);
        if (!roster.believes(server)) {
          throw ServersChanged.failure("this server is not known to hold every key");
        }
      }
      replicas = mode == Mode.WRITE ? ReplicaWait.of(node, roster, deadline) : null;
    }

    void send(int index, boolean asking) {
      Command command = commands.get(index);
      indexes.add(index);
      sent.add(asking ? node.send(Command.of(CommandType.ASKING), command) : node.send(command));
    }

    void end() {
      if (replicas != null) {
        replicas.start();
      }
    }

    /** Keeps the replies, once the replicas have the writes. Tells whether any was redirected. */
    boolean collect(long deadline) {
      @Nullable Reply[] answers = new Reply[sent.size()];
      RedisCommandExecutionException refusal = null;
      boolean redirected = false;
      for (int i = 0; i < answers.length; i++) {
        try {
          answers[i] =
              replies.length == 1
                  ? node.awaitLone(sent.get(i), deadline)
                  : node.await(sent.get(i), deadline);
        } catch (RedisCommandExecutionException e) {
          String[] words = String.valueOf(e.getMessage()).split(" ", -1);
          if (words[0].equals("ASK") && System.nanoTime() - deadline < 0) {
            redirects[indexes.get(i)] = words[2];
            redirected = true;
          } else if (String.valueOf(e.getMessage()).contains("READONLY")) {
            // It was demoted. A new connection is led to the new primary.
            node.close();
            throw e;
          } else {
            refusal = e;
          }
        }
      }
      if (replicas != null && Arrays.stream(answers).anyMatch(Objects::nonNull)) {
        replicas.finish(deadline);
      }
      for (int i = 0; i < answers.length; i++) {
        replies[indexes.get(i)] = answers[i];
      }
      if (refusal != null) {
        throw refusal;
      }
      return redirected;
    }
  }
}
