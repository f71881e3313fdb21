package org.bitsieve.store;

import org.jspecify.annotations.Nullable;

/**
 * A lookup cannot be answered, because a part of the filter is damaged or cannot be reached. Treat
 * the key as possibly present, never as absent.
 */
public class FilterUnavailableException extends RuntimeException {
  public FilterUnavailableException(@Nullable String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
