package org.bitsieve.kernel;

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

  /**
   * Clears {@code answers[from + i]} unless line {@code i}, of eight words, has in each word the
   * bit that the next six bits of {@code draws[from + i]} name.
   */
  public void probeLines(long[] draws, int from, int count, long[] lines, boolean[] answers) {
    for (int i = 0; i < count; i++) {
      long draw = draws[from + i];
      long found = 1;
      for (int word = 0; word < 8; word++) {
        found &= lines[8 * i + word] >>> (draw >>> (6 * word));
      }
      answers[from + i] &= Mix.isOdd(found);
    }
  }

  /** Counts the set bits of {@code words[from, to)}. */
  public long bitCount(long[] words, int from, int to) {
    // Carry-save adders fold four words into one count, as counting is the slow instruction.
    long fours = 0;
    long twos = 0;
    long ones = 0;
    int i = from;
    for (; i < to - 3; i += 4) {
      long half = ones ^ words[i];
      long firstTwos = (ones & words[i]) | (half & words[i + 1]);
      ones = half ^ words[i + 1];
      half = ones ^ words[i + 2];
      long secondTwos = (ones & words[i + 2]) | (half & words[i + 3]);
      ones = half ^ words[i + 3];
      half = twos ^ firstTwos;
      fours += Long.bitCount((twos & firstTwos) | (half & secondTwos));
      twos = half ^ secondTwos;
    }
    long bits = 4 * fours + 2L * Long.bitCount(twos) + Long.bitCount(ones);
    for (; i < to; i++) {
      bits += Long.bitCount(words[i]);
    }
    return bits;
  }
}
