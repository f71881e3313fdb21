package org.bitsieve.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.bitsieve.bitmap.DenseBitmap;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.bloom.CountingBloomFilter;
import org.bitsieve.composite.ExpiringFilter;
import org.bitsieve.composite.ScalableBloomFilter;
import org.bitsieve.cuckoo.CuckooFilter;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;
import org.openjdk.jcstress.infra.results.Z_Result;

/** Every outcome that a test does not list is forbidden. */
public final class Races {
  private static final BloomFilter BLOOM = BloomFilter.create(4, 0.01);
  private static final CountingBloomFilter COUNTING = CountingBloomFilter.create(4, 0.01);
  private static final ScalableBloomFilter FULL_SCALABLE = ScalableBloomFilter.create(1, 0.01);
  private static final ScalableBloomFilter ABOUT_TO_EXPAND = ScalableBloomFilter.create(1, 1e-6);
  private static final CuckooFilter CROWDED = CuckooFilter.create(16, 1e-4);
  private static final Workspace WORKSPACE = Workspace.defaults();

  static {
    FULL_SCALABLE.add(0);
    for (long key = 0; ABOUT_TO_EXPAND.layerCount() == 1 || spare(ABOUT_TO_EXPAND) > 2; key++) {
      ABOUT_TO_EXPAND.add(key);
    }
    LongStream.range(0, 15).forEach(CROWDED::add);
  }

  private Races() {}

  private static long spare(ScalableBloomFilter filter) {
    return filter.health().capacity() - filter.health().keys();
  }

  /** Across moves, a copy of a segment and its resize, a key is new once and no key is missed. */
  @JCStressTest
  @Outcome(id = "8, 0", expect = ACCEPTABLE)
  @State
  public static class ExpandsUnderReaders {
    final ScalableBloomFilter filter = ABOUT_TO_EXPAND.copy();
    final AtomicInteger toldNew = new AtomicInteger();
    final AtomicInteger missed = new AtomicInteger();

    @Actor
    public void batch() {
      toldNew.addAndGet((int) filter.addAll(LongStream.range(100, 108).toArray()));
    }

    @Actor
    public void readAndAdd() {
      for (int i = 0; i < 48; i++) {
        missed.addAndGet(filter.mightContain(i) ? 0 : 1);
        toldNew.addAndGet(i % 6 == 5 && filter.add(100 + i / 6) ? 1 : 0);
      }
    }

    @Arbiter
    public void afterwards(II_Result r) {
      r.r1 = toldNew.get();
      r.r2 =
          missed.get()
              + (int) LongStream.range(100, 108).filter(key -> !filter.mightContain(key)).count();
    }
  }

  /** One of two threads is told that a key is new. */
  @JCStressTest
  @Outcome(
      id = {"true, false", "false, true"},
      expect = ACCEPTABLE)
  @State
  public static class OneNewKey {
    final BloomFilter filter = BLOOM.copy();

    @Actor
    public void single(ZZ_Result r) {
      r.r1 = filter.add(1);
    }

    @Actor
    public void batch(ZZ_Result r) {
      boolean[] isNew = new boolean[1];
      filter.add(new long[] {1}, isNew);
      r.r2 = isNew[0];
    }
  }

  /** The same, when the key makes the filter grow. */
  @JCStressTest
  @Outcome(
      id = {"true, false", "false, true"},
      expect = ACCEPTABLE)
  @State
  public static class OneNewKeyWhileGrowing {
    final ScalableBloomFilter filter = FULL_SCALABLE.copy();

    @Actor
    public void first(ZZ_Result r) {
      r.r1 = filter.add(1);
    }

    @Actor
    public void second(ZZ_Result r) {
      r.r2 = filter.add(1);
    }
  }

  /** The same, when a generation ends between the two. */
  @JCStressTest
  @Outcome(
      id = {"true, false", "false, true"},
      expect = ACCEPTABLE)
  @State
  public static class OneNewKeyAcrossGenerations {
    final AtomicLong millis = new AtomicLong();
    final ExpiringFilter filter =
        ExpiringFilter.create(
            1,
            0.01,
            Duration.ofMillis(8),
            () -> Instant.ofEpochMilli(millis.getAndIncrement()),
            KeyHasher.DEFAULT,
            WORKSPACE);

    @Actor
    public void first(ZZ_Result r) {
      r.r1 = filter.add(1);
    }

    @Actor
    public void second(ZZ_Result r) {
      r.r2 = filter.add(1);
    }
  }

  /** A reader misses no key that inserts are moving. */
  @JCStressTest
  @Outcome(id = "true", expect = ACCEPTABLE)
  @State
  public static class CuckooMoves {
    final CuckooFilter filter = CROWDED.copy();

    @Actor
    public void churn() {
      for (long key = 100; key < 108; key++) {
        filter.add(key);
      }
    }

    @Actor
    public void read(Z_Result r) {
      boolean all = true;
      for (int i = 0; i < 45; i++) {
        all &= filter.mightContain(i % 15);
      }
      r.r1 = all;
    }
  }

  /** An add and a removal of a key that is held once leave it held, and it never looks absent. */
  @JCStressTest
  @Outcome(id = "true, true", expect = ACCEPTABLE)
  @State
  public static class CountersLoseNoUpdate {
    final CountingBloomFilter filter = COUNTING.copy();

    @Actor
    public void addAndRemove() {
      filter.add(1);
      filter.remove(1);
    }

    @Actor
    public void addAndRead(ZZ_Result r) {
      filter.add(1);
      r.r1 = filter.mightContain(1);
    }

    @Arbiter
    public void afterwards(ZZ_Result r) {
      r.r2 = filter.remove(1) && !filter.mightContain(1);
    }
  }

  /** A value that is set while a bitmap grows is not left in the old words. */
  @JCStressTest
  @Outcome(id = "true", expect = ACCEPTABLE)
  @State
  public static class BitmapGrows {
    final DenseBitmap set = DenseBitmap.create(0, 63, WORKSPACE);

    @Actor
    public void grow() {
      set.grow(-64, 200);
    }

    @Actor
    public void add(Z_Result r) {
      r.r1 = set.add(5) && set.get(5);
    }

    @Arbiter
    public void afterwards(Z_Result r) {
      r.r1 &= set.get(5);
    }
  }
}
