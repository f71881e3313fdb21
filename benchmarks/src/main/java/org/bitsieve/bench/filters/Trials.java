package org.bitsieve.bench.filters;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.bitsieve.bench.harness.Keys;
import org.bitsieve.bench.harness.Table;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;

/** A table of trials on the same keys. */
final class Trials {
  private final Map<String, Trial> rows = new LinkedHashMap<>();
  private final String title;
  private final int keys;
  private final Keys.Type type;

  Trials(String title, int keys, Keys.Type type) {
    this.title = title;
    this.keys = keys;
    this.type = type;
  }

  void run(double fpp, String... names) throws RunnerException, IOException {
    for (String name : names) {
      String row = name.equals("cuckoo") ? name + " at 2^" + Math.getExponent(fpp) : name;
      add(row, Trial.run(name, keys, fpp, type));
    }
  }

  void add(String row, Trial trial) {
    rows.put(row, trial);
  }

  /** {@code peerOf} names the row that a row is compared with, or gives null for none. */
  void print(String peerName, Function<String, @Nullable String> peerOf) {
    String ratio = ", times " + peerName + "'s speed";
    Table table =
        new Table(
            title,
            "add",
            "add, 2 threads",
            "query",
            "query, 2 threads",
            "rate, %",
            "bits per key",
            "add" + ratio,
            "query" + ratio);
    rows.forEach(
        (row, t) -> {
          Trial peer = rows.get(peerOf.apply(row));
          table.row(
              row,
              t.add(),
              t.addOnTwo(),
              t.query(),
              t.queryOnTwo(),
              100 * t.rate(),
              t.bitsPerKey(),
              peer == null ? "-" : peer.add() / t.add(),
              peer == null ? "-" : peer.query() / t.query());
        });
  }
}
