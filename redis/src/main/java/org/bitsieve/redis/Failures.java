package org.bitsieve.redis;

import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisCommandTimeoutException;
import io.lettuce.core.RedisException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.bitsieve.store.FilterUnavailableException;

/** Sorts the ways in which a call to Redis fails. */
final class Failures {
  /** Errors of a server that is starting, busy, or no longer the one to ask. */
  private static final Pattern TEMPORARY =
      Pattern.compile(
          "^(MOVED|ASK|TRYAGAIN|CLUSTERDOWN|LOADING|BUSY|UNBLOCKED|MASTERDOWN) |READONLY|WAIT cannot be used");

  private static final String NO_ANSWER = "no answer within the timeout";

  private Failures() {}

  /** Tells whether the same call may succeed soon, with no change by the user. */
  static boolean isRetryable(RuntimeException failure) {
    Throwable root = root(failure);
    if (root instanceof RedisCommandExecutionException) {
      return TEMPORARY.matcher(String.valueOf(root.getMessage())).find();
    }
    return (failure instanceof RedisException || failure instanceof CancellationException)
        && !(root instanceof GeneralSecurityException || root instanceof SSLException);
  }

  /** Tells whether the host said that nothing listens. A timeout is a ConnectException too. */
  static boolean isRefused(Throwable failure) {
    return causes(failure)
        .anyMatch(
            cause ->
                cause instanceof ConnectException
                    && String.valueOf(cause.getMessage()).contains("refused"));
  }

  /** Tells whether no connection was made, as opposed to one that was made and then failed. */
  static boolean isUnreachable(Throwable failure) {
    return causes(failure)
        .anyMatch(
            cause ->
                cause instanceof ConnectException
                    || cause instanceof NoRouteToHostException
                    || cause instanceof UnknownHostException);
  }

  static boolean isTimeout(Throwable failure) {
    return causes(failure)
        .anyMatch(
            cause ->
                cause instanceof TimeoutException || cause instanceof RedisCommandTimeoutException);
  }

  static RedisException timeout(TimeoutException e) {
    return new RedisException(NO_ANSWER, e);
  }

  static FilterUnavailableException interrupted(InterruptedException e) {
    Thread.currentThread().interrupt();
    return new FilterUnavailableException("Redis: the wait for it was interrupted", e);
  }

  static FilterUnavailableException unavailable(Throwable failure) {
    if (failure instanceof FilterUnavailableException known) {
      return known;
    }
    String why = isTimeout(failure) ? NO_ANSWER : String.valueOf(root(failure).getMessage());
    boolean sentinelLogin =
        why.matches("(?s)(NOAUTH|WRONGPASS).*")
            && causes(failure).anyMatch(e -> String.valueOf(e.getMessage()).contains("Sentinel"));
    return new FilterUnavailableException(
        "Redis: "
            + why
            + (sentinelLogin
                ? " (from Sentinel; give its login as ?sentinelUsername=...&sentinelPassword=...)"
                : ""),
        failure);
  }

  private static Stream<Throwable> causes(Throwable failure) {
    return Stream.iterate(failure, cause -> cause != null, Throwable::getCause);
  }

  private static Throwable root(Throwable failure) {
    return causes(failure).reduce(failure, (outer, inner) -> inner);
  }
}
