package org.bitsieve.cli.keys;

import java.io.IOException;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/** A run's keys, given in batches and perhaps from several threads. */
public interface KeyFeed {
  void feed(DistinctKeys.Sink sink) throws IOException;

  /** Gives each key once, from one thread at a time. It takes half the budget. */
  default KeyFeed asSet(KeyHasher options, Workspace workspace) {
    return sink -> {
      try (DistinctKeys distinct = new DistinctKeys(options, workspace.share(2), sink)) {
        feed(distinct::add);
        distinct.finish();
      }
    };
  }
}
