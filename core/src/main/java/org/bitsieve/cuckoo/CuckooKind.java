package org.bitsieve.cuckoo;

import java.util.Set;
import org.bitsieve.internal.filter.Definition;
import org.bitsieve.internal.filter.Definition.Trait;

/**
 * Defines this package's kind for {@link org.bitsieve.Kind}.
 *
 * @hidden
 */
@SuppressWarnings("exports") // It is not API.
public final class CuckooKind {
  private CuckooKind() {}

  public static Definition cuckoo() {
    return Definition.ofHashes(
        CuckooFilter.class,
        Set.of(Trait.GROWS),
        s -> LocalCuckooFilter.plan(s.keys(), s.fpp, s.grows),
        s ->
            LocalCuckooFilter.create(
                s.keys(), s.hasher.rateOfProbe(s.fpp), s.grows, s.hasher, s.workspace),
        LocalCuckooFilter::restore);
  }
}
