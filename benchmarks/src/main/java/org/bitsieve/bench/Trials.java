package org.bitsieve.bench;

import java.io.IOException;
import org.openjdk.jmh.runner.RunnerException;

/** A table of trials on the same keys, printed as they finish. */
final class Trials {
  private final Table table;
  private final int keys;
  private final Keys.Type type;

  Trials(String title, int keys, Keys.Type type) {
    this.keys = keys;
    this.type = type;
    table =
        new Table(
            title, "add", "add, 2 threads", "query", "query, 2 threads", "rate, %", "bits per key");
  }

  Trial run(String name, double fpp) throws RunnerException, IOException {
    String title = name.equals("cuckoo") ? name + " at 2^" + Math.getExponent(fpp) : name;
    return show(title, Trial.run(name, keys, fpp, type));
  }

  Trial show(String title, Trial t) {
    table.row(
        title, t.add(), t.addOnTwo(), t.query(), t.queryOnTwo(), 100 * t.rate(), t.bitsPerKey());
    return t;
  }
}
