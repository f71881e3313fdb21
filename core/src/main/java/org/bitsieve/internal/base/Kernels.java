package org.bitsieve.internal.base;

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
      return Class.forName("org.bitsieve.internal.base.VectorKernels")
          .asSubclass(Kernels.class)
          .getDeclaredConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot load the vector kernels", e);
    }
  }

  /** Hashes {@code keys[from + i]} into {@code hashes[i]}. */
  public void hash(long salt, long[] keys, int from, int count, long[] hashes) {
    for (int i = 0; i < count; i++) {
      hashes[i] = Mix.scramble(keys[from + i] + salt);
    }
  }

  /**
   * Tests each key's {@link PairBits} against the two words that were fetched for it, which it may
   * overwrite.
   */
  public void probePairs(long[] bits, long[] first, long[] second, int count, boolean[] answers) {
    for (int i = 0; i < count; i++) {
      answers[i] = PairBits.allSet(bits[i], first[i], second[i]);
    }
  }

  /** Counts the set bits of {@code words[from, to)}. */
  public long bitCount(long[] words, int from, int to) {
    // Memory delivers four streams faster than one.
    int quarter = (to - from) / 4;
    long bits = 0;
    for (int i = from; i < from + quarter; i++) {
      bits +=
          Long.bitCount(words[i])
              + Long.bitCount(words[i + quarter])
              + Long.bitCount(words[i + 2 * quarter])
              + Long.bitCount(words[i + 3 * quarter]);
    }
    for (int i = from + 4 * quarter; i < to; i++) {
      bits += Long.bitCount(words[i]);
    }
    return bits;
  }
}
