package org.bitsieve.cli.filters;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.OldFile;
import org.bitsieve.cli.keys.Inputs;
import org.bitsieve.cli.options.FormatOptions;
import org.bitsieve.cli.options.RedisOptions;
import org.bitsieve.cli.options.RowOptions;
import org.bitsieve.cli.rows.RowOutput;
import org.bitsieve.filter.Filter;
import org.bitsieve.input.InputFormat;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.InvalidKeyException;
import org.bitsieve.store.Workspace;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = "Print the input lines that may be in a filter.",
    footer = {
      "  bitsieve query urls.sieve candidates.txt",
      "  bitsieve query urls.sieve -v candidates.txt > surely-new.txt",
      "  bitsieve query old.bin ids.txt --format guava --key-type long",
      "  bitsieve query urls.sieve -k https://example.org/ && echo maybe"
    })
public final class QueryCommand extends KeysCommand {
  @Option(
      names = {"-v", "--invert"},
      description = "Select the lines that are surely not in the filter.")
  boolean invert;

  @Option(
      names = {"-c", "--count"},
      description = "Print only how many lines were selected.")
  boolean count;

  @Option(
      names = "--mark",
      description = "Print every line, after a 1 (maybe) or a 0 (absent) and a tab.")
  boolean mark;

  @Mixin RowOptions rows = new RowOptions();
  @Mixin FormatOptions format = new FormatOptions();

  @Mixin RedisOptions redis = new RedisOptions();

  private long selected;

  @Override
  public int run(Console console) throws IOException {
    boolean readsFiles = input.readsFiles(keys, inputs);
    if (format.format != null && input.keyParts() > 1) {
      throw new IllegalArgumentException(
          "another tool's filter has no compound keys; give one --column");
    }
    if (mark && (invert || count)) {
      throw new IllegalArgumentException("--mark prints every line; leave out -v and -c");
    }
    return format.with(file, redis, true, filter -> query(console, filter, readsFiles));
  }

  private int query(Console console, Filter filter, boolean readsFiles) throws IOException {
    List<String> filterFile = redis.url == null ? List.of(file) : List.of();
    OldFile.protect(rows.output, filterFile, "its filter");
    Workspace workspace = Workspace.defaults();
    var job =
        new RowOutput.Job(
            console, rows, input, inputs, filterFile, mark ? "present" : "", workspace.tempDir());
    try (RowOutput to =
        count || !keys.isEmpty()
            ? RowOutput.openForText(job, "-c or -k", readsFiles && !count)
            : RowOutput.open(job)) {
      if (!keys.isEmpty()) {
        ByteSlices given = ByteSlices.of(keys);
        boolean[] answers = new boolean[given.size()];
        filter.mightContain(given, answers);
        print(to, given, answers);
      }
      if (readsFiles) {
        boolean allRows = mark || input.takesFields();
        InputFormat.Builder format = input.format(filter.hasher()).keepRowsWithoutKey(allRows);
        Inputs source = new Inputs(console, inputs, format, workspace, count ? null : to);
        OldFile.protect(
            rows.output, count ? source.names() : List.of(), "its lines to their count");
        source.read(
            chunk -> lookUp(filter, chunk.keys(), allRows),
            (chunk, answers) -> print(to, count ? chunk.keys() : chunk.rows(), answers));
        source.noteOmissions();
      }
      if (count) {
        to.commitCount(selected);
      } else {
        to.commit();
      }
    }
    return selected > 0 || mark ? 0 : 1;
  }

  /** A row with no key is in no filter, and a bitmap could not even be asked for it. */
  @SuppressWarnings("UnusedException") // Only its index changes.
  private static boolean[] lookUp(Filter filter, ByteSlices keys, boolean mayLackKeys) {
    boolean[] answers = new boolean[keys.size()];
    int[] asked =
        mayLackKeys
            ? IntStream.range(0, keys.size()).filter(i -> isKey(filter, keys, i)).toArray()
            : null;
    if (asked == null || asked.length == keys.size()) {
      filter.mightContain(keys, answers);
      return answers;
    }
    ByteSlices some = new ByteSlices(keys.data());
    for (int i : asked) {
      some.add(keys.offset(i), keys.length(i));
    }
    try {
      boolean[] found = lookUp(filter, some, false);
      for (int i = 0; i < asked.length; i++) {
        answers[asked[i]] = found[i];
      }
    } catch (InvalidKeyException e) {
      throw new InvalidKeyException(String.valueOf(e.getMessage()), asked[e.index()]);
    }
    return answers;
  }

  private static boolean isKey(Filter filter, ByteSlices keys, int i) {
    return keys.length(i) > 0
        && (keys.data()[keys.offset(i)] > ' '
            || filter.hasher().normalize(keys.data(), keys.offset(i), keys.length(i)).length > 0);
  }

  private void print(RowOutput to, ByteSlices rows, boolean[] answers) throws IOException {
    for (int i = 0; i < answers.length; i++) {
      if (mark || answers[i] != invert) {
        selected++;
        if (!count) {
          to.print(
              !mark ? "" : answers[i] ? "1" : "0", rows.data(), rows.offset(i), rows.length(i));
        }
      }
    }
  }
}
