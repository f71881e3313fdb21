package org.bitsieve.filter;

import java.io.Serializable;

/** Gives an object's key. It is serializable, so that a {@link KeyedFilter} is too. */
@FunctionalInterface
public interface KeyFunction<T> extends Serializable {
  /** Returns a value that {@link org.bitsieve.key.Key#of} takes, or the result of that call. */
  Object keyOf(T object);
}
