package org.bitsieve.internal.filter;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;

/** Whole builds in one call, for the factories that throw no checked exception. */
public final class Builds {
  /** Gives a builder its keys. */
  public interface Feed {
    void into(FilterBuilder<?> builder) throws IOException;
  }

  private Builds() {}

  public static <F extends Filter> F run(FilterBuilder<F> builder, Feed feed) {
    try (builder) {
      feed.into(builder);
      return builder.finish();
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }
}
