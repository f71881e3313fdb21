package org.bitsieve.composite;

import java.util.Set;
import org.bitsieve.filter.HashFilter;
import org.bitsieve.internal.filter.Definition;
import org.bitsieve.internal.filter.Definition.Trait;

/**
 * Defines this package's kinds for {@link org.bitsieve.Kind}.
 *
 * @hidden
 */
@SuppressWarnings("exports") // It is not API.
public final class CompositeKinds {
  private CompositeKinds() {}

  public static Definition scalable() {
    return Definition.ofHashes(
        ScalableBloomFilter.class,
        Set.of(Trait.GROWS, Trait.FASTEST),
        s -> ScalableBloomFilter.plan(s.keys(), s.fpp),
        s -> ScalableBloomFilter.create(s.keys(), s.fpp, s.hasher, s.workspace),
        LocalScalableBloomFilter::restore);
  }

  public static Definition layered() {
    return Definition.ofHashes(
        LayeredFilter.class,
        Set.of(),
        s -> LayeredFilter.plan(s.keys(), s.fpp),
        s -> LayeredFilter.create(s.keys(), s.fpp, s.hasher, s.workspace),
        LocalLayeredFilter::restore);
  }

  public static Definition expiring() {
    return Definition.ofHashes(
        ExpiringFilter.class,
        Set.of(Trait.GROWS),
        s -> LocalExpiringFilter.plan(s.keys(), s.fpp, s.clock),
        s -> {
          ExpiringFilter filter =
              ExpiringFilter.create(s.keys(), s.fpp, s.ttl(), s.clock, s.hasher, s.workspace);
          return s.lateness == null ? filter : filter.withLateness(s.lateness);
        },
        LocalExpiringFilter::restore);
  }

  public static Definition sharded() {
    return new Definition(
        HashFilter.class,
        Set.of(Trait.FOR_CLUSTERS),
        s -> ShardedFilter.plan(s.keys(), s.fpp),
        null,
        ShardedFilter::builder,
        ShardedFilter::restore);
  }
}
