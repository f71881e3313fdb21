package org.bitsieve.bench.filters;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import com.google.common.hash.PrimitiveSink;
import java.util.UUID;
import org.apache.datasketches.filters.bloomfilter.BloomFilterBuilder;
import org.bitsieve.internal.base.Mix;
import org.fastfilter.bloom.BlockedBloom;

/** Other libraries' Bloom filters, and the floor that none can beat. */
final class BloomPeers {
  private BloomPeers() {}

  /** A Guava filter takes one type of key. A trial uses only one of these. */
  @SuppressWarnings("NullAway") // Guava gives a funnel no null key.
  static final class Guava implements Contender {
    private final BloomFilter<Long> longs;
    private final BloomFilter<CharSequence> texts;
    private final BloomFilter<UUID> uuids;

    Guava(int keys, double fpp) {
      longs = BloomFilter.create(Funnels.longFunnel(), keys, fpp);
      texts = BloomFilter.create(Funnels.stringFunnel(UTF_8), keys, fpp);
      uuids =
          BloomFilter.create(
              (UUID id, PrimitiveSink into) ->
                  into.putLong(id.getMostSignificantBits()).putLong(id.getLeastSignificantBits()),
              keys,
              fpp);
    }

    @Override
    public void use(UUID[] keys, boolean adds, boolean[] answers) {
      for (int i = 0; adds && i < keys.length; i++) {
        answers[i] = uuids.put(keys[i]);
      }
      for (int i = 0; !adds && i < keys.length; i++) {
        answers[i] = uuids.mightContain(keys[i]);
      }
    }

    @Override
    public void add(long[] keys, boolean[] answers) {
      for (int i = 0; i < keys.length; i++) {
        answers[i] = longs.put(keys[i]);
      }
    }

    @Override
    public void query(long[] keys, boolean[] answers) {
      for (int i = 0; i < keys.length; i++) {
        answers[i] = longs.mightContain(keys[i]);
      }
    }

    @Override
    public void add(String[] keys, boolean[] answers) {
      for (int i = 0; i < keys.length; i++) {
        answers[i] = texts.put(keys[i]);
      }
    }

    @Override
    public void query(String[] keys, boolean[] answers) {
      for (int i = 0; i < keys.length; i++) {
        answers[i] = texts.mightContain(keys[i]);
      }
    }

    @Override
    public long bits() {
      return 8 * longs.serializedSize();
    }
  }

  static final class Spark implements Contender {
    private final org.apache.spark.util.sketch.BloomFilter filter;

    Spark(int keys, double fpp) {
      filter = org.apache.spark.util.sketch.BloomFilter.create(keys, fpp);
    }

    @Override
    public void add(long[] keys, boolean[] answers) {
      for (int i = 0; i < keys.length; i++) {
        answers[i] = filter.putLong(keys[i]);
      }
    }

    @Override
    public void query(long[] keys, boolean[] answers) {
      for (int i = 0; i < keys.length; i++) {
        answers[i] = filter.mightContainLong(keys[i]);
      }
    }

    @Override
    public void add(String[] keys, boolean[] answers) {
      for (int i = 0; i < keys.length; i++) {
        answers[i] = filter.putString(keys[i]);
      }
    }

    @Override
    public void query(String[] keys, boolean[] answers) {
      for (int i = 0; i < keys.length; i++) {
        answers[i] = filter.mightContainString(keys[i]);
      }
    }

    @Override
    public long bits() {
      return filter.bitSize();
    }
  }

  static final class DataSketches implements Contender {
    private final org.apache.datasketches.filters.bloomfilter.BloomFilter filter;

    DataSketches(int keys, double fpp) {
      filter = BloomFilterBuilder.createByAccuracy(keys, fpp, 1);
    }

    @Override
    public void add(long[] keys, boolean[] answers) {
      for (int i = 0; i < keys.length; i++) {
        filter.update(keys[i]);
      }
    }

    @Override
    public void query(long[] keys, boolean[] answers) {
      for (int i = 0; i < keys.length; i++) {
        answers[i] = filter.query(keys[i]);
      }
    }

    @Override
    public void add(String[] keys, boolean[] answers) {
      for (int i = 0; i < keys.length; i++) {
        filter.update(keys[i]);
      }
    }

    @Override
    public void query(String[] keys, boolean[] answers) {
      for (int i = 0; i < keys.length; i++) {
        answers[i] = filter.query(keys[i]);
      }
    }

    @Override
    public long bits() {
      return filter.getCapacity();
    }
  }

  /**
   * It takes whole bits per key, of which 11 come nearest to 1%, and only longs: text gets XXH3.
   */
  static final class FastFilter implements Contender {
    private final BlockedBloom filter;

    FastFilter(int keys) {
      filter = BlockedBloom.construct(new long[keys], 11);
    }

    private static long hash(String key) {
      return Hashing.xxh3_64().hashBytesToLong(key.getBytes(UTF_8));
    }

    @Override
    public void add(long[] keys, boolean[] answers) {
      for (int i = 0; i < keys.length; i++) {
        filter.add(keys[i]);
      }
    }

    @Override
    public void query(long[] keys, boolean[] answers) {
      for (int i = 0; i < keys.length; i++) {
        answers[i] = filter.mayContain(keys[i]);
      }
    }

    @Override
    public void add(String[] keys, boolean[] answers) {
      for (int i = 0; i < keys.length; i++) {
        filter.add(hash(keys[i]));
      }
    }

    @Override
    public void query(String[] keys, boolean[] answers) {
      for (int i = 0; i < keys.length; i++) {
        answers[i] = filter.mayContain(hash(keys[i]));
      }
    }

    @Override
    public long bits() {
      return filter.getBitCount();
    }
  }

  /** One random load a key, from a table of our filter's size. It is no filter. */
  static final class Floor implements Contender {
    private final long[] table;

    Floor(int keys, double fpp) {
      table = new long[(int) (org.bitsieve.bloom.BloomFilter.plan(keys, fpp).bits() / 64)];
    }

    @Override
    public void add(long[] keys, boolean[] answers) {
      for (int i = 0; i < keys.length; i++) {
        table[(int) Mix.reduce(keys[i], table.length)] |= 1;
      }
    }

    @Override
    public void query(long[] keys, boolean[] answers) {
      for (int i = 0; i < keys.length; i++) {
        answers[i] = table[(int) Mix.reduce(keys[i], table.length)] != 0;
      }
    }

    @Override
    public long bits() {
      return 64L * table.length;
    }
  }
}
