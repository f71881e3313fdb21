package org.bitsieve.fuse;

import java.util.Set;
import org.bitsieve.internal.filter.Definition;

/**
 * Defines this package's kind for {@link org.bitsieve.Kind}.
 *
 * @hidden
 */
@SuppressWarnings("exports") // It is not API.
public final class FuseKind {
  private FuseKind() {}

  public static Definition fuse() {
    return new Definition(
        FuseFilter.class,
        Set.of(),
        s -> FuseFilter.plan(s.keys(), s.fpp),
        null,
        s -> FuseFilter.builder(s.keys == null ? 1 : s.keys, s.fpp, s.hasher, s.workspace),
        (section, hasher, workspace) -> LocalFuseFilter.restore(section, hasher));
  }
}
