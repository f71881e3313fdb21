package org.bitsieve.example;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.bitsieve.bloom.BloomFilter;

/**
 * The part to copy: lets a message through at once unless it shares a fingerprint with known spam.
 */
record SpamScreen(Predicate<String> isKnown, Predicate<Message> costlyCheck) {
  private static final int SHINGLE_WORDS = 4;
  private static final Pattern HOST =
      Pattern.compile("(?:https?://(?:www\\.)?|www\\.)([a-z0-9.-]*[a-z0-9])");
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");

  /** The sender is an address, or empty. */
  record Message(String sender, String text) {
    List<String> fingerprints() {
      List<String> prints = new ArrayList<>();
      if (sender.contains("@")) {
        prints.add(
            "from " + sender.substring(sender.lastIndexOf('@') + 1).toLowerCase(Locale.ROOT));
      }
      String lower = text.toLowerCase(Locale.ROOT);
      HOST.matcher(lower).results().forEach(link -> prints.add("link " + link.group(1)));
      // Numbers change from one copy of a campaign to the next.
      List<String> words =
          WORD.matcher(lower.replaceAll("\\d+", "0")).results().map(MatchResult::group).toList();
      for (int i = 0; i + SHINGLE_WORDS <= words.size(); i++) {
        prints.add("words " + String.join(" ", words.subList(i, i + SHINGLE_WORDS)));
      }
      return prints;
    }
  }

  /** A message has dozens of fingerprints, and each can be a false positive, so the rate is low. */
  static BloomFilter learn(List<Message> spam) {
    List<String> prints =
        spam.stream().flatMap(message -> message.fingerprints().stream()).distinct().toList();
    return prints.stream().collect(BloomFilter.toBloomFilter(Math.max(1, prints.size()), 1e-4));
  }

  boolean isSpam(Message message) {
    return message.fingerprints().stream().anyMatch(isKnown) && costlyCheck.test(message);
  }
}
