package org.bitsieve.redis.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lettuce.core.protocol.CommandType;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Finds out which process of Redis is at an address, such as a replica's. Thread-safe. */
final class RunIdLookup {
  private static final long WAIT_NANOS = 1_000_000_000;

  /** An answer older than this may be out of date. */
  private static final long FRESH_NANOS = 3 * WAIT_NANOS;

  private record Answer(String runId, long at) {}

  final Reconnector connection;
  private @Nullable CompletableFuture<Answer> asked;
  private long askedAt;

  /** Set once it has kept a caller waiting, so that it does so only once. */
  private boolean slow;

  RunIdLookup(Reconnector connection) {
    this.connection = connection;
  }

  /** Returns the run id, {@link NodeInfo#STOPPED}, or {@link NodeInfo#UNKNOWN}. */
  synchronized String runId() {
    if (asked == null || (asked.isDone() && System.nanoTime() - asked.join().at > FRESH_NANOS)) {
      asked = ask();
    }
    try {
      Answer answer = asked.get(slow ? 0 : WAIT_NANOS, NANOSECONDS);
      asked = null;
      slow = answer.at - askedAt > WAIT_NANOS;
      return answer.runId;
    } catch (TimeoutException | ExecutionException e) {
      if (System.nanoTime() - askedAt >= WAIT_NANOS) {
        // A host that has vanished leaves its connection open; a new attempt will tell.
        connection.disconnect();
      }
      slow = true;
      return NodeInfo.UNKNOWN;
    } catch (InterruptedException e) {
      throw Failures.interrupted(e);
    }
  }

  private CompletableFuture<Answer> ask() {
    askedAt = System.nanoTime();
    NodeConnection open = connection.peek();
    CompletableFuture<NodeConnection> node =
        open == null
            ? connection.connect()
            : open.send(RedisCommand.of(CommandType.HELLO))
                .thenApply(reply -> open)
                .exceptionallyCompose(dropped -> connection.connect());
    return node.thenApply(found -> found.server().runId())
        .exceptionally(failure -> Failures.isRefused(failure) ? NodeInfo.STOPPED : NodeInfo.UNKNOWN)
        .thenApply(runId -> new Answer(runId, System.nanoTime()));
  }
}
