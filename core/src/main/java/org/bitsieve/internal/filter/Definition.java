package org.bitsieve.internal.filter;

import java.util.Set;
import java.util.function.Function;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.disk.HashSpool;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * All that the library needs to know of a kind.
 *
 * @param create makes an empty filter; null if the kind takes no keys once it is built
 */
public record Definition(
    Class<? extends Filter> type,
    Set<Trait> traits,
    Function<Settings, Plan> plan,
    @Nullable Function<Settings, MutableFilter> create,
    Function<Settings, FilterBuilder<?>> builder,
    Reader reader) {
  private static final long MIN_FITTED_KEYS = 100;

  /** What a kind's type does not say. */
  public enum Trait {
    /** It can take more keys than it was planned for. */
    GROWS,
    /** It has no false positives. */
    EXACT,
    /** A lookup usually reads one cache line. */
    FASTEST,
    /** It is meant to be built in parts on a cluster, so one machine gains nothing from it. */
    FOR_CLUSTERS,
    /** It keeps its keys on disk, besides the size that its plan gives. */
    KEYS_ON_DISK
  }

  /** Reads a filter from its section of a file. */
  public interface Reader {
    Filter read(Section section, KeyHasher hasher, Workspace workspace);
  }

  /** Defines a kind that is built by adding hashes to an empty filter. */
  public static Definition ofHashes(
      Class<? extends MutableHashFilter> type,
      Set<Trait> traits,
      Function<Settings, Plan> plan,
      Function<Settings, MutableHashFilter> create,
      Reader reader) {
    return new Definition(
        type, traits, plan, create::apply, settings -> builder(settings, create), reader);
  }

  private static FilterBuilder<?> builder(
      Settings settings, Function<Settings, MutableHashFilter> create) {
    if (settings.keys != null) {
      return create.apply(settings).bulk();
    }
    Settings fitted = settings.copy();
    // A fitted filter is nearly full, so it grows if it can.
    fitted.grows = true;
    fitted.keys = 1L;
    // A filter for one key shows how the real one will place its keys, and fails early on bad
    // settings.
    int rotation = ((AbstractMutableHashFilter) create.apply(fitted)).regionRotation();
    return new SpoolingBuilder<>(
        settings.hasher,
        new HashSpool(settings.workspace, rotation),
        hashes -> {
          fitted.keys = Math.max(MIN_FITTED_KEYS, hashes.distinctBound());
          MutableHashFilter filter = create.apply(fitted);
          ((AbstractMutableHashFilter) filter).fill(hashes);
          return filter;
        });
  }
}
