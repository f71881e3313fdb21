package org.bitsieve.internal.base;

import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;

import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorSpecies;

/** The Vector API forms of {@link Kernels}. Loaded only by reflection. */
final class VectorKernels extends Kernels {
  private static final VectorSpecies<Long> SPECIES = LongVector.SPECIES_PREFERRED;

  @Override
  public void hash(long salt, long[] keys, int from, int count, long[] hashes) {
    // 128-bit units cannot multiply 64-bit lanes, and the JDK's stand-in is ten times slower.
    if (SPECIES.length() > 2) {
      hashInLanes(salt, keys, from, count, hashes);
    } else {
      super.hash(salt, keys, from, count, hashes);
    }
  }

  void hashInLanes(long salt, long[] keys, int from, int count, long[] hashes) {
    int i = 0;
    for (; i < SPECIES.loopBound(count); i += SPECIES.length()) {
      LongVector z = LongVector.fromArray(SPECIES, keys, from + i).add(salt);
      z = z.lanewise(XOR, z.lanewise(LSHR, 30)).mul(Mix.FIRST_FACTOR);
      z = z.lanewise(XOR, z.lanewise(LSHR, 27)).mul(Mix.SECOND_FACTOR);
      z.lanewise(XOR, z.lanewise(LSHR, 31)).intoArray(hashes, i);
    }
    for (; i < count; i++) {
      hashes[i] = Mix.scramble(keys[from + i] + salt);
    }
  }

  @Override
  public void probePairs(long[] bits, long[] first, long[] second, int count, boolean[] answers) {
    LongVector one = LongVector.broadcast(SPECIES, 1);
    int i = 0;
    for (; i < SPECIES.loopBound(count); i += SPECIES.length()) {
      LongVector b = LongVector.fromArray(SPECIES, bits, i);
      LongVector pattern =
          one.or(one.lanewise(LSHL, b.lanewise(LSHR, PairBits.LOW_BIT).and(31).add(1)))
              .or(one.lanewise(LSHL, b.lanewise(LSHR, PairBits.HIGH_BIT).and(31).add(32)));
      // Turning the words left is the same test as turning the pattern right.
      rotate(LongVector.fromArray(SPECIES, first, i), b.lanewise(LSHR, PairBits.FIRST_TURN))
          .and(
              rotate(
                  LongVector.fromArray(SPECIES, second, i), b.lanewise(LSHR, PairBits.SECOND_TURN)))
          .and(pattern)
          .lanewise(XOR, pattern)
          .intoArray(first, i);
    }
    for (int j = 0; j < i; j++) {
      answers[j] = Mix.isZero(first[j]);
    }
    for (; i < count; i++) {
      answers[i] = PairBits.allSet(bits[i], first[i], second[i]);
    }
  }

  /** Java 17 has no count of a lane's bits, so it is summed from pairs, nibbles and bytes. */
  @Override
  public long bitCount(long[] words, int from, int to) {
    long bits = 0;
    // A byte can hold the counts of 31 words.
    int step = 31 * SPECIES.length();
    for (; from <= to - step; from += step) {
      LongVector sums = LongVector.zero(SPECIES);
      for (int i = 0; i < step; i += SPECIES.length()) {
        LongVector x = LongVector.fromArray(SPECIES, words, from + i);
        x = x.sub(x.lanewise(LSHR, 1).and(0x5555555555555555L));
        x = x.and(0x3333333333333333L).add(x.lanewise(LSHR, 2).and(0x3333333333333333L));
        sums = sums.add(x.add(x.lanewise(LSHR, 4)).and(0x0F0F0F0F0F0F0F0FL));
      }
      sums = sums.and(0x00FF00FF00FF00FFL).add(sums.lanewise(LSHR, 8).and(0x00FF00FF00FF00FFL));
      bits += (sums.reduceLanes(ADD) * 0x0001000100010001L) >>> 48;
    }
    return bits + super.bitCount(words, from, to);
  }

  /** Java 17 has no vector instruction for {@code ROL}, and would run it a lane at a time. */
  private static LongVector rotate(LongVector lanes, LongVector distances) {
    return lanes.lanewise(LSHL, distances).or(lanes.lanewise(LSHR, distances.neg()));
  }
}
