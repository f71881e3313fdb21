package org.bitsieve.fuse;

import java.io.Serializable;
import java.util.Arrays;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.HashFilter;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.disk.HashSpool;
import org.bitsieve.internal.filter.Builds;
import org.bitsieve.internal.filter.SpoolingBuilder;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/**
 * An immutable filter for a fixed list of keys, and the smallest kind. It takes about {@code 1.08 *
 * ceil(log2(1 / fpp))} bits per key for a million keys or more, and somewhat more for fewer keys.
 *
 * <p>Thread-safe; lookups take no lock, and on the heap allocate nothing.
 */
public interface FuseFilter extends HashFilter, Serializable {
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
   * Returns a builder for any number of keys, which may repeat. Besides the filter itself, it needs
   * 8 bytes of temporary space per key. It may take up to 64 MiB of memory, even if the budget is
   * smaller.
   *
   * @param minKeys the filter is sized for this many keys, or for the distinct keys that it gets if
   *     there are more
   */
  static FilterBuilder<FuseFilter> builder(
      long minKeys, double fpp, KeyHasher hasher, Workspace workspace) {
    FuseBuilder solver = new FuseBuilder(minKeys, hasher.rateOfProbe(fpp), hasher, workspace);
    return new SpoolingBuilder<>(hasher, new HashSpool(workspace, 0), solver);
  }

  /** Returns the size and rate of a filter of this many distinct keys. */
  static Plan plan(long keys, double fpp) {
    return LocalFuseFilter.plan(keys, fpp);
  }
}
