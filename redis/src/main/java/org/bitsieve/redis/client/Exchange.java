package org.bitsieve.redis.client;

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
import org.bitsieve.redis.client.RedisCommand.Reply;
import org.bitsieve.redis.client.RetryingClient.Mode;
import org.jspecify.annotations.Nullable;

/** One pipeline of commands. A later attempt sends only those that have not succeeded. */
final class Exchange {
  private final Topology topology;
  private final List<RedisCommand> commands;
  private final TrustedServers trusted;
  private final Mode mode;
  private final @Nullable Reply[] replies;

  /** Where a command must go next, because its slot is being migrated. */
  private final @Nullable String[] redirects;

  Exchange(Topology topology, List<RedisCommand> commands, TrustedServers trusted, Mode mode) {
    this.topology = topology;
    this.commands = commands;
    this.trusted = trusted;
    this.mode = mode;
    replies = new Reply[commands.size()];
    redirects = new String[commands.size()];
  }

  List<Reply> attempt(long deadline) {
    boolean redirected;
    do {
      redirected = false;
      RuntimeException failure = null;
      for (NodeCommands part : send(deadline)) {
        try {
          redirected |= part.collect(deadline);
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

  private Collection<NodeCommands> send(long deadline) {
    Map<NodeConnection, NodeCommands> byNode = new HashMap<>(2);
    boolean write = mode != Mode.READ;
    for (int i = 0; i < replies.length; i++) {
      if (replies[i] == null) {
        String redirect = redirects[i];
        redirects[i] = null;
        NodeConnection node =
            redirect == null
                ? topology.primaryOf(commands.get(i).key, write, deadline)
                : topology.at(redirect, write, deadline);
        byNode.computeIfAbsent(node, n -> new NodeCommands(n, deadline)).send(i, redirect != null);
      }
    }
    byNode.values().forEach(NodeCommands::end);
    return byNode.values();
  }

  /** The commands that go to one server. */
  private final class NodeCommands {
    private final NodeConnection node;
    private final @Nullable ReplicaWait replicas;
    private final List<Integer> indexes = new ArrayList<>();
    private final List<Future<Reply>> sent = new ArrayList<>();

    NodeCommands(NodeConnection node, long deadline) {
      this.node = node;
      NodeInfo server = node.server();
      if (!server.isPrimary() || !trusted.trusts(server)) {
        server = node.requirePrimary(deadline);
        if (!trusted.trusts(server)) {
          throw new ServersChanged("this server is not known to hold every key");
        }
      }
      ReplicaWait wait = mode == Mode.WRITE ? new ReplicaWait(node, trusted, deadline) : null;
      replicas = wait != null && wait.required > 0 ? wait : null;
    }

    void send(int index, boolean asking) {
      RedisCommand next = commands.get(index);
      indexes.add(index);
      sent.add(asking ? node.send(RedisCommand.of(CommandType.ASKING), next) : node.send(next));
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
          Future<Reply> reply = sent.get(i);
          answers[i] =
              replies.length == 1 ? node.awaitSingle(reply, deadline) : node.await(reply, deadline);
        } catch (RedisCommandExecutionException e) {
          String[] words = String.valueOf(e.getMessage()).split(" ", -1);
          if (words[0].equals("ASK") && System.nanoTime() - deadline < 0) {
            redirects[indexes.get(i)] = words[2];
            redirected = true;
          } else if (Failures.says(e, "READONLY")) {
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
