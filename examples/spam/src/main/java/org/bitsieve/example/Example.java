package org.bitsieve.example;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.example.SpamScreen.Message;

/**
 * Learns from every other line of a corpus, and screens the rest. A line is "spam" or "ham", a tab,
 * optionally a sender and a tab, and the text. Arguments after the first, a scratch folder, name
 * corpora.
 */
public final class Example {
  private static final Path SAMPLE = Path.of("examples/spam/sample.tsv");
  private static final Path PUBLIC = Path.of("../shared/data/spam/sms-spam-collection.tsv");

  private Example() {}

  public static void main(String[] args) throws IOException {
    List<Path> corpora =
        args.length > 1
            ? List.of(args).subList(1, args.length).stream().map(Path::of).toList()
            : List.of(SAMPLE, PUBLIC);
    for (Path corpus : corpora) {
      if (corpus.equals(PUBLIC) && !Files.exists(corpus)) {
        System.out.println("skipped: the SMS Spam Collection is not at " + corpus);
      } else {
        report(corpus);
      }
    }
  }

  private static void report(Path corpus) throws IOException {
    List<Message> known = new ArrayList<>();
    List<Message> spam = new ArrayList<>();
    List<Message> ham = new ArrayList<>();
    List<String> lines =
        Files.readAllLines(corpus).stream()
            .filter(line -> !line.isBlank() && !line.startsWith("#"))
            .toList();
    for (int i = 0; i < lines.size(); i++) {
      String[] fields = lines.get(i).split("\t", 3);
      if (fields.length < 2 || !fields[0].matches("spam|ham")) {
        throw new IOException(
            corpus + ": message " + (i + 1) + " does not start with spam or ham and a tab");
      }
      Message message = new Message(fields.length == 3 ? fields[1] : "", fields[fields.length - 1]);
      if (i % 2 == 1) {
        (fields[0].equals("spam") ? spam : ham).add(message);
      } else if (fields[0].equals("spam")) {
        known.add(message);
      }
    }
    SpamScreen filter = SpamScreen.learn(known);
    SpamScreen exact = SpamScreen.learn(known, FilterSpec.of(Kind.EXACT));

    System.out.printf(
        "%s: %,d domains and %,d phrases in %,d bytes; screening %d spam and %,d ham%n",
        corpus.getFileName(),
        exact.domains().health().keys(),
        exact.phrases().health().keys(),
        filter.domains().health().bytes() + filter.phrases().health().bytes(),
        spam.size(),
        ham.size());
    long[] byFilter = screen("filter", filter, spam, ham);
    long[] byExact = screen("exact set", exact, spam, ham);
    if (byExact[0] == 0
        || byFilter[0] < byExact[0]
        || byFilter[1] > byExact[1] + 1 + ham.size() / 100) {
      throw new AssertionError("the filter flags less spam than the exact set, or far more ham");
    }
  }

  /**
   * Returns how much spam, and how much ham, went on to the costly check, which here agrees with
   * all.
   */
  private static long[] screen(
      String name, SpamScreen screen, List<Message> spam, List<Message> ham) {
    Predicate<Message> isFlagged = message -> screen.isSpam(message, any -> true);
    long[] flagged = {
      spam.stream().filter(isFlagged).count(), ham.stream().filter(isFlagged).count()
    };
    System.out.printf(
        "  %-9s flags %.1f%% of the spam and passes %.1f%% of the ham%n",
        name, 100.0 * flagged[0] / spam.size(), 100 - 100.0 * flagged[1] / ham.size());
    return flagged;
  }
}
