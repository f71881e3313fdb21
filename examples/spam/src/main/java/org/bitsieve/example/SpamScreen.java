package org.bitsieve.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.key.AddressType;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.InvalidKeyException;
import org.bitsieve.key.KeyHasher;

/**
 * The part to copy: lets a message through at once unless it shares a domain or a phrase with known
 * spam.
 */
record SpamScreen(Filter domains, Filter phrases) {
  private static final KeyHasher DOMAINS = KeyHasher.DEFAULT.withType(AddressType.DOMAIN);
  private static final int PHRASE_WORDS = 4;

  /** Without its "www.", so that the rest of that site matches too. */
  private static final Pattern LINK =
      Pattern.compile("(?i)(?:https?://(?:www\\.)?|www\\.)([^\\s,!*()<>\"]*[\\p{L}\\p{N}])");

  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");

  /** The sender is an address, or empty. */
  record Message(String sender, String text) {
    /** Returns its sender and its links. The filter takes the domain from each. */
    List<String> addresses() {
      return Stream.concat(
              Stream.of(sender), LINK.matcher(text).results().map(link -> "//" + link.group(1)))
          .filter(SpamScreen::hasDomain)
          .toList();
    }

    List<String> phrases() {
      // Numbers change from one copy of a campaign to the next.
      String plain = text.toLowerCase(Locale.ROOT).replaceAll("\\d+", "0");
      List<String> words = WORD.matcher(plain).results().map(MatchResult::group).toList();
      List<String> phrases = new ArrayList<>();
      for (int i = 0; i + PHRASE_WORDS <= words.size(); i++) {
        phrases.add(String.join(" ", words.subList(i, i + PHRASE_WORDS)));
      }
      return phrases;
    }
  }

  /** A lone label, such as "com", would cover too much. */
  private static boolean hasDomain(String address) {
    byte[] key = address.getBytes(UTF_8);
    try {
      return new String(DOMAINS.normalize(key, 0, key.length), UTF_8).contains(".");
    } catch (InvalidKeyException e) {
      return false;
    }
  }

  /** A message has dozens of phrases, and each can be a false positive, so the rate is low. */
  static SpamScreen learn(List<Message> spam) throws IOException {
    return learn(spam, FilterSpec.of(Kind.BLOOM).withFpp(1e-4));
  }

  static SpamScreen learn(List<Message> spam, FilterSpec spec) throws IOException {
    return new SpamScreen(
        build(spec.withHasher(DOMAINS), spam, Message::addresses),
        build(spec, spam, Message::phrases));
  }

  private static Filter build(
      FilterSpec spec, List<Message> spam, Function<Message, List<String>> keys)
      throws IOException {
    try (FilterBuilder<Filter> builder = spec.builder()) {
      for (Message message : spam) {
        builder.add(ByteSlices.of(keys.apply(message)));
      }
      return builder.finish();
    }
  }

  boolean isSpam(Message message, Predicate<Message> costlyCheck) {
    return (message.addresses().stream().anyMatch(domains::mightContain)
            || message.phrases().stream().anyMatch(phrases::mightContain))
        && costlyCheck.test(message);
  }
}
