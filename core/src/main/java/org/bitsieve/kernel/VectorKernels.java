package org.bitsieve.kernel;

import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.NE;
import static jdk.incubator.vector.VectorOperators.ROL;
import static jdk.incubator.vector.VectorOperators.XOR;

import com.dynatrace.hash4j.hashing.Hasher64;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorSpecies;

/** The Vector API twins of {@link Kernels}, one key a lane. Loaded only by reflection. */
final class VectorKernels extends Kernels {
  private static final VectorSpecies<Long> SPECIES = LongVector.SPECIES_PREFERRED;

  // From XXH3's definition for inputs of 4 to 8 bytes: secret words 1 and 2, and the multiplier.
  private static final long SECRET = 0x1CAD21F72C81017CL ^ 0xDB979083E96DD4DEL;
  private static final long MULTIPLIER = 0x9FB21C651E98DF25L;

  @Override
  public void hash(Hasher64 xxh3, long seed, long[] keys, int from, int count, long[] hashes) {
    long flip = SECRET - (seed ^ Long.reverseBytes(seed & 0xFFFFFFFFL));
    int i = 0;
    for (; i < SPECIES.loopBound(count); i += SPECIES.length()) {
      LongVector h = LongVector.fromArray(SPECIES, keys, from + i);
      h = h.lanewise(ROL, 32).lanewise(XOR, flip);
      h = h.lanewise(XOR, h.lanewise(ROL, 49)).lanewise(XOR, h.lanewise(ROL, 24)).mul(MULTIPLIER);
      h = h.lanewise(XOR, h.lanewise(LSHR, 35).add(Long.BYTES)).mul(MULTIPLIER);
      h.lanewise(XOR, h.lanewise(LSHR, 28)).intoArray(hashes, i);
    }
    for (; i < count; i++) {
      hashes[i] = xxh3.hashLongToLong(keys[from + i]);
    }
  }

  @Override
  public void probePairs(long[] hashes, long[] first, long[] second, int count, boolean[] answers) {
    int i = 0;
    for (; i < SPECIES.loopBound(count); i += SPECIES.length()) {
      LongVector bits = LongVector.fromArray(SPECIES, hashes, i).mul(Mix.GOLDEN);
      LongVector a = LongVector.fromArray(SPECIES, first, i);
      LongVector b = LongVector.fromArray(SPECIES, second, i);
      a.lanewise(LSHR, bits.lanewise(LSHR, PairBits.FIRST))
          .and(a.lanewise(LSHR, bits.lanewise(LSHR, PairBits.FIRST + 6)))
          .and(a.lanewise(LSHR, bits.lanewise(LSHR, PairBits.FIRST + 12)))
          .and(b.lanewise(LSHR, bits.lanewise(LSHR, PairBits.SECOND)))
          .and(b.lanewise(LSHR, bits.lanewise(LSHR, PairBits.SECOND + 6)))
          .and(b.lanewise(LSHR, bits.lanewise(LSHR, PairBits.SECOND + 12)))
          .and(1)
          .compare(NE, 0)
          .intoArray(answers, i);
    }
    for (; i < count; i++) {
      answers[i] = PairBits.allSet(PairBits.of(hashes[i]), first[i], second[i]);
    }
  }
}
