package org.bitsieve.internal.keys;

import java.util.Iterator;
import org.bitsieve.key.Probes;

/** Lets the other modules read an exact index's keys in an order that is no part of its API. */
public abstract class StoredKeys {
  protected abstract Iterator<byte[]> inStoredOrder();

  protected abstract void find(Probes probes, boolean[] found);

  public static void findIn(StoredKeys index, Probes probes, boolean[] found) {
    index.find(probes, found);
  }

  public static Iterator<byte[]> of(StoredKeys index) {
    return index.inStoredOrder();
  }
}
