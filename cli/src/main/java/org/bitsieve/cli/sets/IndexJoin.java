package org.bitsieve.cli.sets;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bitsieve.Bitsieve;
import org.bitsieve.cli.keys.Inputs;
import org.bitsieve.cli.keys.Lookups;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.exact.SetOperation;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.input.Chunk;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.spi.Disk;
import org.bitsieve.spi.Shares;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * Looks each row up in an exact index of each later input. So a row can ask for several keys, and
 * an input that is an index already is not read.
 */
final class IndexJoin implements Join {
  /**
   * Which rows qualify.
   *
   * @param hasSeveralKeys whether each part of a row's compound key is a key
   */
  record Rule(
      boolean dropsMatches, boolean keepsEveryRow, boolean hasSeveralKeys, boolean printsRows) {}

  /** A chunk's rows that qualify, and its matches. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Chosen(
      ByteSlices rows, SetOperation.@Nullable Prepared forDedupe, long[] matches) {}

  private final Rule rule;
  private final KeyHasher options;
  private final Workspace ofEach;
  private final SetOperation.Sink sink;
  private final SetOperation distinct;
  private final List<ExactIndex> indexes = new ArrayList<>();
  private final long[] matches;
  private long selected;

  IndexJoin(Rule rule, int others, KeyHasher options, Workspace workspace, SetOperation.Sink sink) {
    this.rule = rule;
    this.options = options;
    this.sink = sink;
    matches = new long[others];
    ofEach = Shares.stage(workspace).share(others);
    distinct = SetOperation.distinct(options, Shares.stage(workspace), sink);
  }

  /** Returns an input if it is an index with these options, or else null. */
  static @Nullable ExactIndex indexAt(String name, KeyHasher options) throws IOException {
    return !name.equals("-")
            && Disk.isFilter(Path.of(name))
            && Bitsieve.open(Path.of(name)) instanceof ExactIndex index
            && index.hasher().withSeed(options.seed()).equals(options)
        ? index
        : null;
  }

  @Override
  public void add(String name, Inputs later) throws IOException {
    ExactIndex index = indexAt(name, options);
    if (index != null) {
      later.skipIndex(index.hasher());
    } else {
      try (FilterBuilder<ExactIndex> builder = ExactIndex.builder(options.withOwnNotes(), ofEach)) {
        later.read(
            chunk -> {
              builder.add(chunk.keys());
              return chunk;
            },
            (chunk, same) -> {});
        index = builder.finish();
      }
    }
    indexes.add(index);
  }

  @Override
  public long run(Inputs first) throws IOException {
    first.read(this::choose, (chunk, chosen) -> take(chosen));
    return selected + distinct.finish();
  }

  private Chosen choose(Chunk chunk) {
    ByteSlices keys = chunk.keys();
    long[] counts = new long[matches.length];
    int[] found = new int[keys.size()];
    for (int later = 0; later < counts.length; later++) {
      boolean[] answers = Lookups.ofRows(indexes.get(later), keys, rule.hasSeveralKeys);
      for (int i = 0; i < answers.length; i++) {
        found[i] += answers[i] ? 1 : 0;
        counts[later] += answers[i] ? 1 : 0;
      }
    }
    ByteSlices rows = rule.printsRows ? chunk.rows() : keys;
    ByteSlices someKeys = new ByteSlices(keys.data());
    ByteSlices someRows = new ByteSlices(rows.data());
    for (int i = 0; i < found.length; i++) {
      if (found[i] == (rule.dropsMatches ? 0 : counts.length)) {
        someKeys.add(keys.offset(i), keys.length(i));
        someRows.add(rows.offset(i), rows.length(i));
      }
    }
    return new Chosen(
        someRows, rule.keepsEveryRow ? null : distinct.prepare(someKeys, someRows), counts);
  }

  private void take(Chosen chosen) throws IOException {
    Arrays.setAll(matches, later -> matches[later] + chosen.matches[later]);
    if (chosen.forDedupe != null) {
      distinct.add(chosen.forDedupe);
      return;
    }
    for (int i = 0; i < chosen.rows.size(); i++, selected++) {
      sink.accept(chosen.rows.data(), chosen.rows.offset(i), chosen.rows.length(i), 1);
    }
  }

  @Override
  public long matches(int later) {
    return matches[later];
  }

  @Override
  public void close() throws IOException {
    distinct.close();
  }
}
