package org.bitsieve.internal.kind;

import java.util.Set;
import java.util.function.Function;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.FilterKind;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.hashed.FittingBuilder;
import org.bitsieve.internal.sizing.Growth;
import org.bitsieve.internal.sizing.Rates;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.Section;
import org.jspecify.annotations.Nullable;

/**
 * All that the library needs to know of a kind.
 *
 * @param create makes an empty filter; null if the kind takes no keys once it is built
 */
public record Definition(
    String name,
    Class<? extends Filter> type,
    Set<Option> options,
    Set<Trait> traits,
    Function<Settings, Plan> plan,
    @Nullable Function<Settings, MutableFilter> create,
    Function<Settings, FilterBuilder<?>> builder,
    Reader reader)
    implements FilterKind {
  /** What neither a kind's type nor its options say. */
  public enum Trait {
    /** It can take more keys than it was planned for. */
    GROWS,
    /** It has no false positives. */
    EXACT,
    /** A lookup usually reads one cache line. */
    FASTEST,
    /** It keeps its keys on disk, besides the size that its plan gives. */
    KEYS_ON_DISK
  }

  /** Reads a filter from its section of a file. */
  public interface Reader {
    Filter read(Section section, KeyHasher hasher, Workspace workspace);
  }

  /** Defines a kind that is built by adding hashes to an empty filter. */
  public static Definition ofHashes(
      String name,
      Class<? extends MutableHashFilter> type,
      Set<Option> options,
      Set<Trait> traits,
      Function<Settings, Plan> plan,
      Function<Settings, MutableHashFilter> create,
      Reader reader) {
    return new Definition(
        name,
        type,
        options,
        traits,
        plan,
        create::apply,
        settings -> builder(settings, options, create),
        reader);
  }

  private static FilterBuilder<?> builder(
      Settings settings, Set<Option> options, Function<Settings, MutableHashFilter> create) {
    if (settings.keys != null) {
      return create.apply(settings).bulk();
    }
    // These fail now, and not after all the keys have been read.
    Rates.budget(1, settings.fpp);
    if (options.contains(Option.TTL)) {
      settings.ttl();
    }
    return new FittingBuilder(
        settings.hasher,
        settings.workspace,
        keys -> {
          Settings fitted = settings.copy();
          fitted.keys = keys;
          // A fitted filter is nearly full, so it grows if it can.
          fitted.growth = Growth.DEFAULT;
          return create.apply(fitted);
        });
  }

  @Override
  public String toString() {
    return name;
  }
}
