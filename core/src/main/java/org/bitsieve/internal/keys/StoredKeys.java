package org.bitsieve.internal.keys;

import java.util.Iterator;

/** Lets the other modules read an exact index's keys in an order that is no part of its API. */
public abstract class StoredKeys {
  protected abstract Iterator<byte[]> inStoredOrder();

  public static Iterator<byte[]> of(StoredKeys index) {
    return index.inStoredOrder();
  }
}
