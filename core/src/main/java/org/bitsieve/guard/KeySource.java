package org.bitsieve.guard;

import java.util.List;
import java.util.function.Consumer;
import org.bitsieve.internal.scan.KeyForms;

/** All the keys that exist. {@link JdbcKeys} reads them from a table. */
@FunctionalInterface
public interface KeySource {
  /**
   * Gives every key that was committed before this call, or throws. So it must not read from a
   * replica that may be behind. A key is anything that {@link org.bitsieve.key.Key#of} takes.
   */
  void forEach(Consumer<Object> sink) throws Exception;

  /**
   * Gives the keys that open transactions have written, or else waits until those transactions have
   * ended. The guard calls this before {@link #forEach} if it may have lost its own record of open
   * writes. By default it does nothing.
   */
  default void forEachUncommitted(Consumer<Object> sink) throws Exception {}

  /** Returns about how many keys there are, or 0 if that is not known. */
  default long estimate() throws Exception {
    return 0;
  }

  /**
   * Says what this source reads, such as a database, a table and a column. A guard never uses a
   * shared filter that was built from a source with another description.
   */
  default String description() {
    return "";
  }

  /**
   * Returns the same text for all texts that the database treats as equal. The guard applies it to
   * every key that is loaded, written or looked up. That includes the text of a UUID or an integer,
   * and bytes that are valid UTF-8.
   */
  default String normalize(String key) {
    return key;
  }

  /**
   * Returns all the byte strings under which the database may have a key. A write records all of
   * them, and a lookup is denied only if the filter has none of them. If the list is empty, lookups
   * of that key always pass through.
   */
  default List<byte[]> forms(Object key) {
    return KeyForms.normalized(key, this::normalize);
  }
}
