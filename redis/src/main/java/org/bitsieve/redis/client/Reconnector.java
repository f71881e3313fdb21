package org.bitsieve.redis.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lettuce.core.RedisConnectionException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps one connection to an address, and opens another when that closes. Thread-safe. */
final class Reconnector {
  /** A frozen server holds up an attempt, while a new attempt may be sent to its successor. */
  private static final long ATTEMPT_NANOS = 2_000_000_000L;

  private final Supplier<NodeConnection> opener;
  private volatile @Nullable NodeConnection node;
  private @Nullable CompletableFuture<NodeConnection> attempt;
  private long attemptAt;
  private boolean closed;

  Reconnector(Supplier<NodeConnection> opener) {
    this.opener = opener;
  }

  /** Returns the node if it is open now. */
  @Nullable NodeConnection peek() {
    NodeConnection now = node;
    return now != null && now.isOpen() ? now : null;
  }

  NodeConnection get(long deadline) {
    while (true) {
      NodeConnection now = peek();
      if (now != null) {
        return now;
      }
      long left = deadline - System.nanoTime();
      try {
        return connect().get(Math.min(left, ATTEMPT_NANOS), NANOSECONDS);
      } catch (TimeoutException e) {
        if (left <= ATTEMPT_NANOS) {
          throw Failures.timeout(e);
        }
      } catch (InterruptedException e) {
        throw Failures.interrupted(e);
      } catch (ExecutionException e) {
        throw e.getCause() instanceof RuntimeException cause ? cause : Failures.unavailable(e);
      }
    }
  }

  /** Starts to connect, unless that was started a moment ago. It goes on if the caller gives up. */
  synchronized CompletableFuture<NodeConnection> connect() {
    if (closed) {
      throw Failures.unavailable(new IllegalStateException("the client is closed"));
    }
    if (attempt == null || attempt.isDone() || System.nanoTime() - attemptAt >= ATTEMPT_NANOS) {
      attemptAt = System.nanoTime();
      attempt = CompletableFuture.supplyAsync(() -> adopt(opener.get()), Reconnector::inNewThread);
    }
    return attempt;
  }

  private static void inNewThread(Runnable task) {
    Thread thread = new Thread(task, "bitsieve-redis-connect");
    thread.setDaemon(true);
    thread.start();
  }

  /** Keeps the present connection, unless the new one leads to another server. */
  private synchronized NodeConnection adopt(NodeConnection opened) {
    NodeConnection other = peek();
    if (closed) {
      opened.close();
      throw new RedisConnectionException("the client is closed");
    }
    if (other != null && other.server().isSameAs(opened.server())) {
      opened.close();
      return other;
    }
    disconnect();
    node = opened;
    return opened;
  }

  void disconnect() {
    NodeConnection last = node;
    if (last != null) {
      last.close();
    }
  }

  synchronized void close() {
    closed = true;
    disconnect();
    if (node != null) {
      node.awaitClosed();
    }
  }
}
