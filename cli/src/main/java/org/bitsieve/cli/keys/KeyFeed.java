package org.bitsieve.cli.keys;

import java.io.IOException;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;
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

  /** Gives every key to a builder, which it closes, and returns what that built. */
  default <F extends Filter> F into(FilterBuilder<F> builder) throws IOException {
    try (builder) {
      feed(builder::add);
      return builder.finish();
    }
  }

  /** Gives each key once, from one thread at a time. It takes half the budget. */
  default KeyFeed asSet(KeyHasher options, Workspace workspace) {
    return sink ->
        new DistinctKeys(sink)
            .take(
                each -> feed(keys -> each.accept(options.separate(keys))),
                options,
                Shares.stage(workspace));
  }
}
