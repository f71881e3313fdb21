package org.bitsieve.crawl;

import java.util.HexFormat;
import java.util.Locale;

/** Normalizes URLs, but only in ways that cannot change what a server returns. */
public final class Urls {
  /*
   * Not java.net.URI, which refuses much that crawlers meet, and whose normalize joins slashes.
   */
  private Urls() {}

  /**
   * Puts the scheme and the host in lower case, and percent escapes in upper case. Drops a default
   * port and the fragment, and turns an empty path into "/". It keeps the order of parameters, a
   * trailing slash and the case of the path, since they can matter to a server. Text that is not an
   * HTTP URL is returned as it is.
   */
  public static String normalize(String url) {
    boolean secure = url.regionMatches(true, 0, "https://", 0, 8);
    if (!secure && !url.regionMatches(true, 0, "http://", 0, 7)) {
      return url;
    }
    int start = secure ? 8 : 7;
    int end = url.indexOf('#') < 0 ? url.length() : url.indexOf('#');
    int path = start;
    while (path < end && url.charAt(path) != '/' && url.charAt(path) != '?') {
      path++;
    }
    int host = Math.max(start, url.lastIndexOf('@', path - 1) + 1);
    String server = url.substring(host, path).toLowerCase(Locale.ROOT);
    String usualPort = secure ? ":443" : ":80";
    StringBuilder normal =
        new StringBuilder(end + 1).append(secure ? "https://" : "http://").append(url, start, host);
    normal.append(
        server, 0, server.length() - (server.endsWith(usualPort) ? usualPort.length() : 0));
    normal.append(url.startsWith("/", path) ? "" : "/").append(url, path, end);
    for (int at = normal.indexOf("%");
        at >= 0 && at + 2 < normal.length();
        at = normal.indexOf("%", at + 1)) {
      if (HexFormat.isHexDigit(normal.charAt(at + 1))
          && HexFormat.isHexDigit(normal.charAt(at + 2))) {
        normal.replace(at + 1, at + 3, normal.substring(at + 1, at + 3).toUpperCase(Locale.ROOT));
      }
    }
    return normal.toString();
  }
}
