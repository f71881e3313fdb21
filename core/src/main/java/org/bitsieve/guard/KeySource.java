package org.bitsieve.guard;

import java.util.function.Consumer;

/** All the keys that exist. {@link JdbcKeys} reads them from a table. */
@FunctionalInterface
public interface KeySource {
  /**
   * Gives every key that was committed before this call, so it must not read from a replica that
   * may be behind. A key is anything that {@link org.bitsieve.key.Key#of} takes.
   */
  void forEach(Consumer<Object> sink) throws Exception;

  /** Returns about how many keys there are, or 0 if that is not known. */
  default long estimate() throws Exception {
    return 0;
  }

  /**
   * Returns one text for all those that the store finds equal. The guard applies it to every text
   * key that is loaded, written or looked up.
   */
  default String normalize(String key) {
    return key;
  }
}
