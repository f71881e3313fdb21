package org.bitsieve.filter;

import java.util.Locale;

/** A key, or a merge, was refused because the filter could no longer hold its rate. */
public final class FilterFullException extends IllegalStateException {
  public FilterFullException(long capacity) {
    super(String.format(Locale.ROOT, "the filter is full (capacity %,d keys)", capacity));
  }
}
