package org.bitsieve.fuse;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Set;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.FilterKind;
import org.bitsieve.filter.HashFilter;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.kind.Builds;
import org.bitsieve.internal.kind.Definition;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/**
 * An immutable filter of a fixed list, in about {@code 1.08 * ceil(log2(1 / fpp))} bits per key
 * from a million keys up, and more below: the smallest kind.
 *
 * <p>Thread-safe; lookups take no lock, and on the heap allocate nothing.
 */
public interface FuseFilter extends HashFilter, Serializable {
  /** Describes this kind. */
  FilterKind KIND =
      new Definition(
          LocalFuseFilter.NAME,
          FuseFilter.class,
          Set.of(),
          Set.of(),
          s -> plan(s.keys(), s.fpp),
          null,
          s -> builder(s.keys == null ? 1 : s.keys, s.fpp, s.hasher, s.workspace),
          (section, hasher, workspace) -> LocalFuseFilter.restore(section, hasher));

  /** Builds a filter of these keys, which may repeat. The array is not changed. */
  static FuseFilter of(long[] keys, double fpp) {
    return Builds.run(builder(1, fpp, KeyHasher.DEFAULT, Workspace.defaults()), to -> to.add(keys));
  }

  /** Builds a filter of keys of any type that {@link org.bitsieve.key.Key#of} takes. */
  static FuseFilter of(Iterable<?> keys, double fpp) {
    return Builds.run(
        builder(1, fpp, KeyHasher.DEFAULT, Workspace.defaults()), to -> to.addAll(keys));
  }

  /** Builds a filter as {@link #of(Iterable, double)} does. */
  static FuseFilter of(Object[] keys, double fpp) {
    return of(Arrays.asList(keys), fpp);
  }

  /**
   * Returns a builder of any number of keys, with any repeats. It needs 8 bytes per key of
   * temporary space, besides the filter's own, and up to 64 MiB of memory however small the budget.
   *
   * @param minKeys it is sized for this many keys, or for the distinct ones it gets if they are
   *     more
   */
  static FilterBuilder<FuseFilter> builder(
      long minKeys, double fpp, KeyHasher hasher, Workspace workspace) {
    return new FuseBuilder(minKeys, fpp, hasher, workspace);
  }

  /** Returns the size and rate of a filter of this many distinct keys. */
  static Plan plan(long keys, double fpp) {
    return LocalFuseFilter.plan(keys, fpp);
  }
}
