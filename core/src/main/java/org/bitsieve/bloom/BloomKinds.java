package org.bitsieve.bloom;

import java.util.Set;
import org.bitsieve.internal.filter.Definition;
import org.bitsieve.internal.filter.Definition.Trait;

/**
 * Defines this package's kinds for {@link org.bitsieve.Kind}.
 *
 * @hidden
 */
@SuppressWarnings("exports") // It is not API.
public final class BloomKinds {
  private BloomKinds() {}

  public static Definition bloom() {
    return Definition.ofHashes(
        BloomFilter.class,
        Set.of(Trait.FASTEST),
        s -> BloomFilter.plan(s.keys(), s.fpp),
        s -> BloomFilter.create(s.keys(), s.fpp, s.hasher, s.workspace),
        LocalBloomFilter::restore);
  }

  public static Definition classic() {
    return Definition.ofHashes(
        ClassicBloomFilter.class,
        Set.of(),
        s -> ClassicBloomFilter.plan(s.keys(), s.fpp),
        s -> ClassicBloomFilter.create(s.keys(), s.fpp, s.hasher, s.workspace),
        LocalClassicBloomFilter::restore);
  }

  public static Definition counting() {
    return Definition.ofHashes(
        CountingBloomFilter.class,
        Set.of(),
        s -> CountingBloomFilter.plan(s.keys(), s.fpp),
        s -> CountingBloomFilter.create(s.keys(), s.fpp, s.hasher, s.workspace),
        LocalCountingBloomFilter::restore);
  }
}
