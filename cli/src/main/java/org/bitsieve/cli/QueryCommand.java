package org.bitsieve.cli;

import java.io.IOException;
import org.bitsieve.filter.Filter;
import org.bitsieve.key.ByteSlices;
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
final class QueryCommand extends KeysCommand {
  @Option(
      names = {"-v", "--invert"},
      description = "Select the lines that are surely not in the filter.")
  boolean invert;

  @Option(
      names = {"-c", "--count"},
      description = "Print only how many lines were selected.")
  boolean count;

  @Mixin FormatOptions format = new FormatOptions();

  @Mixin RedisOptions redis = new RedisOptions();

  private long selected;

  @Override
  int run(Console console) throws IOException {
    boolean readsFiles = input.readsFiles(keys, inputs);
    if (format.format != null && input.columns.size() > 1) {
      throw new IllegalArgumentException(
          "another tool's filter has no compound keys; give one --column");
    }
    return format.with(file, redis, true, filter -> query(console, filter, readsFiles));
  }

  private int query(Console console, Filter filter, boolean readsFiles) throws IOException {
    if (!keys.isEmpty()) {
      ByteSlices given = ByteSlices.of(keys);
      print(console, select(filter, given, given));
    }
    if (readsFiles) {
      Inputs source = new Inputs(console, inputs, input.format().build());
      (count ? source : source.printingRows(Destination.open(console, null), ""))
          .read(
              chunk -> select(filter, chunk.keys(), chunk.rows()),
              (chunk, rows) -> print(console, rows));
    }
    if (count) {
      console.println(Long.toString(selected));
    }
    return selected > 0 ? 0 : 1;
  }

  private ByteSlices select(Filter filter, ByteSlices keys, ByteSlices rows) {
    boolean[] answers = new boolean[keys.size()];
    filter.mightContain(keys, answers);
    ByteSlices chosen = new ByteSlices(rows.data());
    for (int i = 0; i < answers.length; i++) {
      if (answers[i] != invert) {
        chosen.add(rows.offset(i), rows.length(i));
      }
    }
    return chosen;
  }

  private void print(Console console, ByteSlices rows) throws IOException {
    selected += rows.size();
    if (!count) {
      console.out().lines(rows);
    }
  }
}
