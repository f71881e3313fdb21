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
    return new Peer(filter, filter::insert);
  }

  /** Ten counters a key come nearest to 1%. It can only be made from keys, so those are removed. */
  static Contender counting(int keys) {
    long[] placeholders = LongStream.range(0, keys).toArray();
    CountingBloom filter = CountingBloom.construct(placeholders, 10);
    LongStream.of(placeholders).forEach(filter::remove);
    return new Peer(filter, filter::add);
  }

  /** It collects the keys, and is built from them when it is sealed. */
  static Contender fuse() {
    LongStream.Builder collected = LongStream.builder();
    return new Peer(XorFuse8.construct(LongStream.range(0, 1000).toArray()), collected) {
      @Override
      public void seal() {
        filter = XorFuse8.construct(collected.build().toArray());
      }
    };
  }

  /** A JVM tries one filter, so these calls are still inlined. */
  private static class Peer implements Contender {
    Filter filter;
    private final LongConsumer adder;

    Peer(Filter filter, LongConsumer adder) {
      this.filter = filter;
      this.adder = adder;
    }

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
}
