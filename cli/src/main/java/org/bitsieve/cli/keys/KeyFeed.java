package org.bitsieve.cli.keys;

import java.io.IOException;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.spi.Shares;
import org.bitsieve.store.Workspace;

/** A run's keys, given in batches and perhaps from several threads. */
public interface KeyFeed {
  /** Takes a batch, which is valid only during the call. */
  interface Sink {
    void accept(ByteSlices keys) throws IOException;
  }

  void feed(Sink sink) throws IOException;

  /** Gives each key once, from one thread at a time. It takes half the budget. */
  default KeyFeed asSet(KeyHasher options, Workspace workspace) {
    return sink -> new DistinctKeys(sink).take(this, options, Shares.stage(workspace));
  }
}
