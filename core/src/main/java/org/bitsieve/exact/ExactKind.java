package org.bitsieve.exact;

import java.util.Set;
import org.bitsieve.internal.filter.Definition;
import org.bitsieve.internal.filter.Definition.Trait;
import org.bitsieve.internal.segments.Segments;

/**
 * Defines this package's kind for {@link org.bitsieve.Kind}.
 *
 * @hidden
 */
@SuppressWarnings("exports") // It is not API.
public final class ExactKind {
  private ExactKind() {}

  public static Definition exact() {
    return new Definition(
        ExactIndex.class,
        Set.of(Trait.EXACT, Trait.KEYS_ON_DISK),
        s -> ExactIndex.plan(s.keys()),
        null,
        s -> ExactIndex.builder(s.hasher, s.workspace),
        ExactIndex::restore);
  }

  public static ExactIndex indexOf(Segments segments) {
    return new ExactIndex(segments);
  }
}
