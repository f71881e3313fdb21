package org.bitsieve.redis;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lettuce.core.protocol.CommandType;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Finds out which process of Redis is at an address, such as a replica's. Thread-safe. */
final class Peer {
  /** The run id of an address that refuses connections. A silent one may only be cut off. */
  static final String NOBODY = "";

  private static final long PATIENCE_NANOS = 1_000_000_000;

  /** An answer older than this may be out of date. */
  private static final long FRESH_NANOS = 3 * PATIENCE_NANOS;

  private record Answer(String runId, long at) {}

  private final Endpoint endpoint;
  private @Nullable CompletableFuture<Answer> question;
  private long askedAt;

  /** Set once it has kept a caller waiting, so that it does so only once. */
  private boolean slow;

  Peer(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  /** Returns the run id, {@link #NOBODY}, or {@link Server#UNKNOWN}. */
  synchronized String runId() {
    CompletableFuture<Answer> asked = question;
    if (asked == null || (asked.isDone() && System.nanoTime() - asked.join().at > FRESH_NANOS)) {
      asked = ask();
    }
    try {
      Answer answer = asked.get(slow ? 0 : PATIENCE_NANOS, NANOSECONDS);
      question = null;
      slow = answer.at - askedAt > PATIENCE_NANOS;
      return answer.runId;
    } catch (TimeoutException | ExecutionException e) {
      if (System.nanoTime() - askedAt >= PATIENCE_NANOS) {
        // A host that has vanished leaves its connection open; a new attempt will tell.
        endpoint.disconnect();
      }
      question = asked;
      slow = true;
      return Server.UNKNOWN;
    } catch (InterruptedException e) {
      throw Failures.interrupted(e);
    }
  }

  private CompletableFuture<Answer> ask() {
    askedAt = System.nanoTime();
    Node open = endpoint.peek();
    CompletableFuture<Node> node =
        open == null
            ? endpoint.connect()
            : open.send(Command.of(CommandType.HELLO))
                .thenApply(reply -> open)
                .exceptionallyCompose(dropped -> endpoint.connect());
    return node.handle(
        (found, failure) ->
            new Answer(
                failure == null
                    ? found.server().runId()
                    : Failures.isRefused(failure) ? NOBODY : Server.UNKNOWN,
                System.nanoTime()));
  }

  void close() {
    endpoint.close();
  }
}
