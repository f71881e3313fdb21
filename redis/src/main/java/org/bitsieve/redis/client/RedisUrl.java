package org.bitsieve.redis.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.RedisURI;
import java.net.URI;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One of Lettuce's URLs, with our own defaults and parameters. */
public record RedisUrl(RedisURI uri, boolean assumesNoDataLoss) {
  static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);

  /** Sentinels are asked one after another, so a frozen one must not use up the whole timeout. */
  private static final Duration SENTINEL_TIMEOUT = Duration.ofSeconds(2);

  private static final String DEFAULT_USER = "default";

  @SuppressWarnings("UnusedException") // The cause would repeat the URL, and so its password.
  public static RedisUrl parse(String url, @Nullable String password) {
    // Unescaped, these would make part of a password the host, and so part of an error.
    if (url.lastIndexOf('@') >= 0 && !url.matches("[^/]*//[^/?#@]*@[^@]*")) {
      throw new IllegalArgumentException(
          "the Redis URL is malformed; percent-encode any @ / ? # in its password");
    }
    RedisURI uri;
    try {
      uri = RedisURI.create(url);
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          "the Redis URL is malformed; write it as redis://host:port, rediss://host:port or redis-sentinel://host:port#name");
    }
    URI parts = URI.create(url);
    Map<String, String> query = query(parts);
    if (!query.containsKey("timeout")) {
      uri.setTimeout(DEFAULT_TIMEOUT);
    } else if (uri.getTimeout().toMillis() <= 0) {
      throw new IllegalArgumentException(
          "the timeout in the Redis URL must be above 0, as in ?timeout=2s");
    }
    Login login = Login.of(parts, password);
    login.applyTo(uri);
    // A Sentinel with no password accepts any for the default user, but knows no other user.
    Login sentinel =
        new Login(
            query.getOrDefault("sentinelusername", DEFAULT_USER),
            query.getOrDefault(
                "sentinelpassword", login.user.equals(DEFAULT_USER) ? login.password : ""));
    for (RedisURI address : uri.getSentinels()) {
      sentinel.applyTo(address);
      address.setTimeout(SENTINEL_TIMEOUT);
    }
    return new RedisUrl(uri, Boolean.parseBoolean(query.get("assumenodataloss")));
  }

  /** Names are in lower case, as Lettuce ignores their case. */
  private static Map<String, String> query(URI url) {
    Map<String, String> query = new HashMap<>();
    for (String pair : String.valueOf(url.getRawQuery()).split("[&;]", -1)) {
      String[] parts = pair.split("=", 2);
      query.put(parts[0].toLowerCase(Locale.ROOT), parts.length == 2 ? decode(parts[1]) : "");
    }
    return query;
  }

  private static String decode(String text) {
    return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
  }

  private record Login(String user, String password) {
    /** {@code name@} alone is a password, as Lettuce has it, unless the password is given apart. */
    static Login of(URI url, @Nullable String separatePassword) {
      // With several Sentinels, URI does not find the user itself.
      String authority = String.valueOf(url.getRawAuthority());
      String[] given = authority.substring(0, Math.max(0, authority.indexOf('@'))).split(":", 2);
      boolean named = !given[0].isEmpty() && (given.length == 2 || separatePassword != null);
      return new Login(
          named ? decode(given[0]) : DEFAULT_USER,
          separatePassword != null ? separatePassword : decode(given[given.length - 1]));
    }

    void applyTo(RedisURI uri) {
      if (!password.isEmpty()) {
        // RedisURI's own setters differ between Lettuce 6 and 7; its builder's do not.
        uri.applyAuthentication(
            RedisURI.Builder.redis("unused")
                .withAuthentication(user, password.toCharArray())
                .build());
      }
    }
  }
}
