package org.bitsieve.cli.filters;

import java.io.IOException;
import java.nio.file.Path;
import org.bitsieve.Bitsieve;
import org.bitsieve.bitmap.Bitmap;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Text;
import org.bitsieve.cli.keys.KeyFeed;
import org.bitsieve.cli.options.RedisOptions;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.filter.RemovableHashFilter;
import org.bitsieve.store.Workspace;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description = "Add keys to a filter. After an error, a file is unchanged.",
    footer = {
      "  bitsieve add urls.sieve more-urls.txt",
      "  bitsieve add urls.sieve -k https://example.org/new"
    })
public final class AddCommand extends ChangeCommand {
  private static final double NEARLY_FULL = 0.8;

  @Mixin RedisOptions redis = new RedisOptions();

  @Override
  public int run(Console console) throws IOException {
    try {
      return redis.url != null
          ? redis.with(file, shared -> report(console, add(console, shared)))
          : report(
              console,
              Bitsieve.update(Path.of(file), memory.workspace(), loaded -> add(console, loaded)));
    } catch (FilterFullException e) {
      String outcome = redis.url != null ? "only some keys were added" : "nothing was added";
      throw new IllegalStateException(
          file
              + ": "
              + Text.full(e)
              + ", so "
              + outcome
              + "; build it with a larger --keys, or with none, so that it grows",
          e);
    }
  }

  private int report(Console console, Filter filter) {
    console.note(Text.summary(file, filter));
    Health health = filter.health();
    if (filter instanceof MutableFilter fixed
        && !fixed.grows()
        && health.fpp() > 0
        && health.fill() > NEARLY_FULL) {
      console.note(
          Text.format(
              "%s is %.0f%% full (capacity %,d) and cannot grow; build it with a larger --keys soon",
              file, 100 * health.fill(), health.capacity()));
    }
    return 0;
  }

  private Filter add(Console console, Filter filter) throws IOException {
    KeyFeed keys = keys(console, filter);
    if (filter instanceof ExactIndex index) {
      Workspace workspace = memory.workspace();
      return index.union(keys.into(ExactIndex.builder(index.hasher(), workspace)), workspace);
    }
    if (filter instanceof Bitmap set) {
      // A new set may have a wider range, or the other form.
      try (Bitmap.Builder builder = Bitmap.builder(memory.workspace())) {
        builder.addAll(set);
        keys.feed(builder::add);
        return builder.finish();
      }
    }
    if (!(filter instanceof MutableFilter mutable)) {
      throw new IllegalArgumentException(
          file + ": a filter of kind " + filter.kind() + " takes no new keys; build it again");
    }
    // A multiset would count a repeated line twice.
    return (filter instanceof RemovableHashFilter
            ? keys.asSet(filter.hasher(), memory.workspace())
            : keys)
        .into(mutable.bulk());
  }
}
