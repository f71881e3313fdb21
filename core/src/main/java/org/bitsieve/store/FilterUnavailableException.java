package org.bitsieve.store;

import org.jspecify.annotations.Nullable;

/**
 * The answer cannot be known, because the part of the filter that holds it is damaged or out of
 * reach. Treat the key as possibly present, never as absent.
 */
public final class FilterUnavailableException extends RuntimeException {
  public FilterUnavailableException(@Nullable String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
