package org.bitsieve.kernel;

import com.dynatrace.hash4j.hashing.Hasher64;

/**
 * The loops that do a batch's arithmetic. This class is the scalar form; a subclass overrides it
 * with the Vector API, gives the same bits, and is used when the JVM has that module.
 */
public class Kernels {
  public static final Kernels SCALAR = new Kernels();
  public static final Kernels ACTIVE = choose();

  Kernels() {}

  private static Kernels choose() {
    Module vector = ModuleLayer.boot().findModule("jdk.incubator.vector").orElse(null);
    if (vector == null) {
      return SCALAR;
    }
    // A "requires" in module-info would make every dependent build warn of an incubating module.
    Kernels.class.getModule().addReads(vector);
    try {
      return Class.forName("org.bitsieve.kernel.VectorKernels")
          .asSubclass(Kernels.class)
          .getDeclaredConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot load the vector kernels", e);
    }
  }

  /** Hashes {@code keys[from + i]} into {@code hashes[i]}; {@code xxh3} has the given seed. */
  public void hash(Hasher64 xxh3, long seed, long[] keys, int from, int count, long[] hashes) {
    for (int i = 0; i < count; i++) {
      hashes[i] = xxh3.hashLongToLong(keys[from + i]);
    }
  }

  /** Tests each hash's bits against the two words that were fetched for it. */
  public void probePairs(long[] hashes, long[] first, long[] second, int count, boolean[] answers) {
    for (int i = 0; i < count; i++) {
      answers[i] = PairBits.allSet(PairBits.of(hashes[i]), first[i], second[i]);
    }
  }
}
