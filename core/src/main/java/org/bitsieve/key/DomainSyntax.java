package org.bitsieve.key;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A domain's form is its name in small ASCII letters. Its depth is its number of labels. */
final class DomainSyntax extends Syntax {
  static final DomainSyntax INSTANCE = new DomainSyntax();

  private static final int MAX_LENGTH = 253;
  private static final int DOT = 1;
  private static final int DIGIT = 2;
  private static final int LETTER = 4;
  private static final int OTHER = 8;
  private static final byte[] CLASSES = new byte[256];
  private static final Pattern WEB_URL = Pattern.compile("https?://");
  private static final Pattern ENDS_AS_EMAIL = Pattern.compile("[^/]@[^/@.]++\\.[^/@]++$");
  private static final Pattern IP_LITERAL = Pattern.compile("\\[[0-9a-f:]{2,45}]");

  static {
    Arrays.fill(CLASSES, (byte) OTHER);
    Arrays.fill(CLASSES, '0', '9' + 1, (byte) DIGIT);
    Arrays.fill(CLASSES, 'a', 'z' + 1, (byte) LETTER);
    CLASSES['-'] = LETTER;
    CLASSES['_'] = LETTER;
    CLASSES['.'] = DOT;
  }

  private DomainSyntax() {}

  static boolean isNormal(byte[] key, int from, int to) {
    return endOfNormal(key, from, to) == to;
  }

  /** Returns where the characters of a form end, or -1 if they make none. */
  private static int endOfNormal(byte[] key, int from, int to) {
    int seen = 0;
    int last = DOT;
    int emptyLabels = 0;
    int end = from;
    for (int next; end < to && (next = CLASSES[key[end] & 0xFF]) != OTHER; end++) {
      emptyLabels |= next & last;
      seen |= next;
      last = next;
    }
    return seen != DIGIT && ((emptyLabels | last) & DOT) == 0 && end - from <= MAX_LENGTH
        ? end
        : -1;
  }

  /** Returns where the host starts in a plain web URL, or else where the key does. */
  private static int afterScheme(byte[] key, int from, int to) {
    if (to - from <= "https://".length()
        || key[from] != 'h'
        || key[from + 1] != 't'
        || key[from + 2] != 't'
        || key[from + 3] != 'p') {
      return from;
    }
    int colon = from + (key[from + 4] == 's' ? 5 : 4);
    return key[colon] == ':' && key[colon + 1] == '/' && key[colon + 2] == '/' ? colon + 3 : from;
  }

  @Override
  byte @Nullable [] rewrite(byte[] key, int from, int to) {
    if (isNormal(key, from, to)) {
      return null;
    }
    String text = fold(key, from, to);
    String host = text.isEmpty() ? null : hostOf(text);
    String name = host == null ? null : nameOf(host);
    if (name == null && !text.isEmpty()) {
      throw invalid(key, from, to, "is not a domain, a URL or an email address");
    }
    return Objects.requireNonNullElse(name, "").getBytes(US_ASCII);
  }

  /**
   * Splits as browsers do. The JDK's URI refuses much that they take, and finds no host in Unicode.
   */
  private static @Nullable String hostOf(String text) {
    int open = text.endsWith(">") && !WEB_URL.matcher(text).lookingAt() ? text.indexOf('<') : -1;
    String url = open < 0 ? text : text.substring(open + 1, text.length() - 1);
    String name = text.substring(0, Math.max(0, open));
    if (name.replace(url, "").contains("@")) {
      // Several addresses.
      return null;
    }
    int end = endOfHost(url, 0);
    boolean hasScheme =
        (end == 0 || url.charAt(end - 1) == ':')
            && endOfHost(url, end + 1) == end + 1
            && end + 2 < url.length();
    int start = hasScheme ? end + 2 : 0;
    end = hasScheme ? endOfHost(url, start) : end;
    int at = url.lastIndexOf('@', end - 1);
    // Several addresses; an Adblock rule; or either a link or an address with an odd name.
    if (!hasScheme
        && ((at >= start && url.indexOf('@') < at)
            || url.startsWith("#", end)
            || ENDS_AS_EMAIL.matcher(url).find(end))) {
      return null;
    }
    String host = url.substring(Math.max(start, at + 1), end);
    int port = host.lastIndexOf(':');
    if (port > host.lastIndexOf(']')
        && host.chars().skip(port + 1L).allMatch(c -> c >= '0' && c <= '9')) {
      host = host.substring(0, port);
    }
    // Such as "n/a".
    return hasScheme || end == url.length() || host.contains(".") ? host : null;
  }

  private static int endOfHost(String url, int start) {
    int end = Math.min(start, url.length());
    while (end < url.length() && "/?#\\".indexOf(url.charAt(end)) < 0) {
      end++;
    }
    return end;
  }

  /**
   * Returns the form of a folded name, or null if it is none. Lists mark a parent by "*." or ".".
   */
  static @Nullable String nameOf(String host) {
    String dotted = host.replace('\u3002', '.');
    int start = dotted.startsWith("*.") ? 2 : dotted.startsWith(".") ? 1 : 0;
    String name =
        dotted.substring(start, Math.max(start, dotted.length() - (dotted.endsWith(".") ? 1 : 0)));
    if (name.length() > MAX_LENGTH) {
      return null;
    }
    byte[] bytes = name.getBytes(UTF_8);
    try {
      if (bytes.length > name.length()) {
        name =
            Arrays.stream(name.split("\\.", -1))
                .map(Punycode::ofLabel)
                .collect(Collectors.joining("."));
        bytes = name.getBytes(UTF_8);
      }
    } catch (IllegalArgumentException e) {
      return null;
    }
    return isNormal(bytes, 0, bytes.length) || IP_LITERAL.matcher(name).matches() ? name : null;
  }

  @Override
  long hash(KeyHasher hasher, byte[] key, int from, int to) {
    byte[] name = normalize(key, from, to);
    int labels = 1;
    for (byte b : name) {
      labels += b == '.' ? 1 : 0;
    }
    hasher.notes().addDepth(labels);
    return hasher.hashAsIs(name, 0, name.length);
  }

  @Override
  void probe(byte[] key, int from, int to, Probes probes) {
    int start = afterScheme(key, from, to);
    int end = endOfNormal(key, start, to);
    // Most keys hold their form, and need no parser.
    if (end == to || (end > 0 && start > from && key[end] == '/')) {
      probeNormal(key, start, end, probes);
    } else {
      byte[] name = normalize(key, from, to);
      probeNormal(name, 0, name.length, probes);
    }
  }

  /** A probe's tag is where it starts in the name. */
  private static void probeNormal(byte[] name, int from, int to, Probes probes) {
    int labels = 0;
    for (int i = to - 1; i > from && labels < probes.deepest; i--) {
      if (name[i] == '.' && probes.isListed(++labels)) {
        probes.add(probes.hasher.hashAsIs(name, i + 1, to - i - 1), i + 1 - from);
      }
    }
    if (probes.asksForItself(labels + 1)) {
      probes.add(probes.hasher.hashAsIs(name, from, to - from), 0);
    }
  }

  @Override
  byte[] formOf(byte[] owner, int tag) {
    return Arrays.copyOfRange(owner, tag, owner.length);
  }
}
