package org.bitsieve.redis.client;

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
    return causes(failure).anyMatch(e -> e instanceof ConnectException && says(e, "refused"));
  }

  /** Tells whether no connection was made, as opposed to one that was made and then failed. */
  static boolean isUnreachable(Throwable failure) {
    return hasCause(
        failure, ConnectException.class, NoRouteToHostException.class, UnknownHostException.class);
  }

  static boolean isTimeout(Throwable failure) {
    return hasCause(failure, TimeoutException.class, RedisCommandTimeoutException.class);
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
            && causes(failure).anyMatch(e -> says(e, "Sentinel"));
    if (sentinelLogin) {
      why += " (from Sentinel; give its login as ?sentinelUsername=...&sentinelPassword=...)";
    }
    return new FilterUnavailableException("Redis: " + why, failure);
  }

  static boolean says(Throwable failure, String words) {
    return String.valueOf(failure.getMessage()).contains(words);
  }

  private static boolean hasCause(Throwable failure, Class<?>... types) {
    return causes(failure).anyMatch(e -> Stream.of(types).anyMatch(type -> type.isInstance(e)));
  }

  private static Stream<Throwable> causes(Throwable failure) {
    return Stream.iterate(failure, cause -> cause != null, Throwable::getCause);
  }

  private static Throwable root(Throwable failure) {
    return causes(failure).reduce(failure, (outer, inner) -> inner);
  }
}
