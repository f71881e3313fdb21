package org.bitsieve.redis;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lettuce.core.RedisConnectionException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps one open {@link Node} to some address, and opens another when that closes. Thread-safe. */
final class Endpoint {
  /** A frozen server holds up an attempt, while a new attempt may be sent to its successor. */
  private static final long ATTEMPT_NANOS = 2_000_000_000L;

  private final Supplier<Node> opener;
  private volatile @Nullable Node node;
  private @Nullable CompletableFuture<Node> attempt;
  private long attemptAt;
  private boolean closed;

  Endpoint(Supplier<Node> opener) {
    this.opener = opener;
  }

  /** Returns the node if it is open now. */
  @Nullable Node peek() {
    Node now = node;
    return now != null && now.isOpen() ? now : null;
  }

  Node get(long deadline) {
    while (true) {
      Node now = peek();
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
  synchronized CompletableFuture<Node> connect() {
    if (closed) {
      throw Failures.unavailable(new IllegalStateException("the client is closed"));
    }
    if (attempt == null || attempt.isDone() || System.nanoTime() - attemptAt >= ATTEMPT_NANOS) {
      attemptAt = System.nanoTime();
      attempt = CompletableFuture.supplyAsync(() -> adopt(opener.get()), Endpoint::inNewThread);
    }
    return attempt;
  }

  private static void inNewThread(Runnable task) {
    Thread thread = new Thread(task, "bitsieve-redis-connect");
    thread.setDaemon(true);
    thread.start();
  }

  /** Keeps the present connection, unless the new one leads to another server. */
  private synchronized Node adopt(Node opened) {
    Node other = peek();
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

  /** Finds out, in the background, whether the address now leads to another server. */
  @SuppressWarnings("FutureReturnValueIgnored") // If it fails, the present connection stays.
  void recheck() {
    connect();
  }

  void disconnect() {
    Node last = node;
    if (last != null) {
      last.close();
    }
  }

  synchronized void close() {
    closed = true;
    Node last = node;
    if (last != null) {
      last.close();
      last.awaitClosed();
    }
  }
}
