package org.bitsieve.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An email address's form is folded, with its domain in ASCII. That of several is their sorted
 * list.
 */
final class EmailSyntax extends Syntax {
  static final EmailSyntax INSTANCE = new EmailSyntax();

  private static final String NOT_ONE = "is not an email address";
  private static final String MAILTO = "mailto:";
  private static final String NOT_IN_NAME = "\"(),:;<>@[\\]\uFFFD";
  private static final boolean[] IS_PLAIN = new boolean[256];

  /** A name in quotes, or a comment. */
  private static final Pattern REMARK =
      Pattern.compile("\"(?:[^\"\\\\]|\\\\.){0,500}+\"(?!@)|\\([^()]*+\\)");

  private static final Pattern NAMED = Pattern.compile("(?<=^|[,;>\\n])[^,;<>\\n]*+<([^<>]*+)>");
  private static final Pattern SEPARATORS = Pattern.compile("[\\s,;]++(?:[/|]\\s++)?");

  private static final Pattern ANY_SEPARATORS = Pattern.compile("[\\s,;<>()\"]++");

  static {
    for (int c = '!'; c <= '~'; c++) {
      IS_PLAIN[c] = NOT_IN_NAME.indexOf(c) < 0 && (c < 'A' || c > 'Z');
    }
  }

  private EmailSyntax() {}

  private static boolean isNormal(byte[] key, int from, int to) {
    int at = from;
    while (at < to && IS_PLAIN[key[at] & 0xFF]) {
      at++;
    }
    return at > from && at < to && key[at] == '@' && DomainSyntax.isNormal(key, at + 1, to);
  }

  @Override
  byte @Nullable [] rewrite(byte[] key, int from, int to) {
    if (isNormal(key, from, to)) {
      return null;
    }
    String text = fold(key, from, to);
    byte[] folded = text.getBytes(UTF_8);
    if (folded.length == 0 || isNormal(folded, 0, folded.length)) {
      return folded;
    }
    String bare = NAMED.matcher(REMARK.matcher(text).replaceAll(" ")).replaceAll(" $1 ");
    Set<String> addresses = new TreeSet<>();
    for (String word : SEPARATORS.split(bare, -1)) {
      String address = addressOf(word);
      // Beside an address in brackets, a word may be part of a name such as "Doe, John".
      if (address == null && !word.isEmpty() && (word.contains("@") || !text.contains("<"))) {
        throw invalid(key, from, to, NOT_ONE);
      } else if (address != null) {
        addresses.add(address);
      }
    }
    // What looks like a name or a comment may be someone's address too.
    for (String word : ANY_SEPARATORS.split(text, -1)) {
      String address = addressOf(word);
      if (address != null) {
        addresses.add(address);
      } else if (word.indexOf('@') > 0 && !word.endsWith("@")) {
        throw invalid(key, from, to, NOT_ONE);
      }
    }
    if (addresses.isEmpty()) {
      throw invalid(key, from, to, NOT_ONE);
    }
    return String.join(",", addresses).getBytes(UTF_8);
  }

  private static @Nullable String addressOf(String word) {
    String address =
        word.length() > 2 && word.startsWith("'") && word.endsWith("'")
            ? word.substring(1, word.length() - 1)
            : word;
    if (address.startsWith(MAILTO)) {
      try {
        byte[] decoded =
            URLDecoder.decode(
                    address.substring(MAILTO.length()).split("\\?", 2)[0].replace("+", "%2B"),
                    UTF_8)
                .getBytes(UTF_8);
        address = fold(decoded, 0, decoded.length);
      } catch (IllegalArgumentException e) {
        return null;
      }
    }
    int at = address.lastIndexOf('@');
    String name = at < 0 ? "" : address.substring(0, at).replaceFirst("^\"(.*)\"$", "$1");
    String domain = DomainSyntax.nameOf(address.substring(at + 1));
    boolean isValid =
        !name.isEmpty() && name.chars().allMatch(c -> c > ' ' && NOT_IN_NAME.indexOf(c) < 0);
    return isValid && domain != null ? name.replace(FINAL_SIGMA, '\u03C3') + '@' + domain : null;
  }

  @Override
  long hash(KeyHasher hasher, byte[] key, int from, int to) {
    byte[] address = rewrite(key, from, to);
    if (address == null) {
      return hasher.hashAsIs(key, from, to - from);
    } else if (endOfAddress(address, 0) < address.length) {
      throw invalid(
          key, from, to, "has several addresses, and so no one hash; give each by itself");
    }
    return hasher.hashAsIs(address, 0, address.length);
  }

  private static int endOfAddress(byte[] list, int start) {
    int end = start;
    while (end < list.length && list[end] != ',') {
      end++;
    }
    return end;
  }

  /** A probe's tag is where it starts in the list. */
  @Override
  void probe(byte[] key, int from, int to, Probes probes) {
    byte[] list = rewrite(key, from, to);
    if (list == null) {
      probes.add(probes.hasher.hashAsIs(key, from, to - from), 0);
      return;
    }
    for (int start = 0, end; start <= list.length; start = end + 1) {
      end = endOfAddress(list, start);
      probes.add(probes.hasher.hashAsIs(list, start, end - start), start);
    }
  }

  @Override
  byte[] formOf(byte[] owner, int tag) {
    return Arrays.copyOfRange(owner, tag, endOfAddress(owner, tag));
  }
}
