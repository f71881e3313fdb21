package org.bitsieve.bench.filters;

import java.io.IOException;
import java.util.UUID;
import org.bitsieve.Kind;

/**
 * A filter under test. Each has loops of its own around its library's calls, so that they are
 * compiled as a user's would be.
 */
interface Contender {
  void add(long[] keys, boolean[] answers);

  void query(long[] keys, boolean[] answers);

  default void add(String[] keys, boolean[] answers) {
    throw new UnsupportedOperationException("takes only longs");
  }

  default void query(String[] keys, boolean[] answers) {
    throw new UnsupportedOperationException("takes only longs");
  }

  default void use(UUID[] keys, boolean adds, boolean[] answers) {
    throw new UnsupportedOperationException("takes no UUIDs");
  }

  long bits();

  /** Called after the last add and before the first query. */
  default void seal() throws IOException {}

  /** Tells whether several threads may add at once. */
  static boolean isThreadSafe(String name) {
    return name.equals("guava") || Kind.named(name.split("-", -1)[0]).isPresent();
  }

  /** Makes an empty filter. A name is a library, or one of our kinds, and options after dashes. */
  static Contender create(String name, int keys, double fpp) throws IOException {
    return switch (name) {
      case "guava" -> new BloomPeers.Guava(keys, fpp);
      case "spark" -> new BloomPeers.Spark(keys, fpp);
      case "datasketches" -> new BloomPeers.DataSketches(keys, fpp);
      case "fastfilter" -> new BloomPeers.FastFilter(keys);
      case "fastfilter-fuse" -> FamilyPeers.fuse();
      case "fastfilter-cuckoo" -> FamilyPeers.cuckoo(keys);
      case "fastfilter-counting" -> FamilyPeers.counting(keys);
      case "floor" -> new BloomPeers.Floor(keys, fpp);
      default -> new Ours(name, keys, fpp);
    };
  }
}
