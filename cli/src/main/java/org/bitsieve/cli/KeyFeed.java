package org.bitsieve.cli;

import java.io.IOException;
import org.bitsieve.Kind;
import org.bitsieve.exact.DistinctKeys;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/** A run's keys, given in batches and perhaps from several threads. */
interface KeyFeed {
  void feed(DistinctKeys.Sink sink) throws IOException;

  /** Gives each key once, from one thread at a time. It takes half the budget. */
  default KeyFeed asSet(KeyHasher options, Workspace workspace) {
    return sink -> {
      try (DistinctKeys distinct =
          new DistinctKeys(options, workspace.withMemory(workspace.memory() / 2), sink)) {
        feed(distinct::add);
        distinct.finish();
      }
    };
  }

  /** Gives each key once if the kind would count a repeated line twice. */
  default KeyFeed suitedTo(String kind, KeyHasher options, Workspace workspace) {
    return countsCopies(kind) ? asSet(options, workspace) : this;
  }

  static boolean countsCopies(String kind) {
    return kind.equals(Kind.COUNTING.toString()) || kind.equals(Kind.CUCKOO.toString());
  }
}
