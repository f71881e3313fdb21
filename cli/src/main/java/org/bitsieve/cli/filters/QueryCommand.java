package org.bitsieve.cli.filters;

import java.io.IOException;
import java.util.List;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.OldFile;
import org.bitsieve.cli.keys.Inputs;
import org.bitsieve.cli.keys.Lookups;
import org.bitsieve.cli.keys.Shapes;
import org.bitsieve.cli.options.FormatOptions;
import org.bitsieve.cli.options.RedisOptions;
import org.bitsieve.cli.options.RowOptions;
import org.bitsieve.cli.rows.RowOutput;
import org.bitsieve.filter.Filter;
import org.bitsieve.input.InputFormat;
import org.bitsieve.key.ByteSlices;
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
        ByteSlices given = Shapes.ofArguments(keys, file, filter.hasher());
        boolean[] answers = new boolean[given.size()];
        filter.mightContain(given, answers);
        print(to, ByteSlices.of(keys), answers);
      }
      if (readsFiles) {
        boolean allRows = mark || input.takesFields();
        InputFormat.Builder format =
            input.format(filter.hasher()).keepRowsWithoutKey(allRows).keepRowsWhole();
        Inputs source = new Inputs(console, inputs, format, workspace, count ? null : to);
        OldFile.protect(
            rows.output, count ? source.names() : List.of(), "its lines to their count");
        Shapes.require(file, filter.hasher(), source, input);
        source.read(
            chunk -> Lookups.ofRows(filter, chunk.keys(), input.hasSeveralKeys()),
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
