package org.bitsieve.bench.filters;

import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.fastfilter.Filter;
import org.fastfilter.bloom.count.CountingBloom;
import org.fastfilter.cuckoo.CuckooPlus16;
import org.fastfilter.xor.XorFuse8;

/** FastFilter's counterparts of our other kinds. None is thread-safe. */
final class FamilyPeers {
  private FamilyPeers() {}

  /** Loaded to 94%, as its own {@code construct} does. */
  static Contender cuckoo(int keys) {
    CuckooPlus16 filter = new CuckooPlus16((int) (keys / 0.94));
    return new Changing(filter, filter::insert);
  }

  /** Ten counters a key come nearest to 1%. It can only be made from keys, so those are removed. */
  static Contender counting(int keys) {
    long[] placeholders = LongStream.range(0, keys).toArray();
    CountingBloom filter = CountingBloom.construct(placeholders, 10);
    LongStream.of(placeholders).forEach(filter::remove);
    return new Changing(filter, filter::add);
  }

  /** A JVM tries one filter, so these calls are still inlined. */
  private record Changing(Filter filter, LongConsumer adder) implements Contender {
    @Override
    public void add(long[] keys, boolean[] answers) {
      for (long key : keys) {
        adder.accept(key);
      }
    }

    @Override
    public void query(long[] keys, boolean[] answers) {
      for (int i = 0; i < keys.length; i++) {
        answers[i] = filter.mayContain(keys[i]);
      }
    }

    @Override
    public long bits() {
      return filter.getBitCount();
    }
  }

  static final class Fuse implements Contender {
    private final LongStream.Builder collected = LongStream.builder();
    private XorFuse8 filter = XorFuse8.construct(LongStream.range(0, 1000).toArray());

    @Override
    public void seal() {
      filter = XorFuse8.construct(collected.build().toArray());
    }

    @Override
    public void add(long[] keys, boolean[] answers) {
      for (long key : keys) {
        collected.add(key);
      }
    }

    @Override
    public void query(long[] keys, boolean[] answers) {
      for (int i = 0; i < keys.length; i++) {
        answers[i] = filter.mayContain(keys[i]);
      }
    }

    @Override
    public long bits() {
      return filter.getBitCount();
    }
  }
}
