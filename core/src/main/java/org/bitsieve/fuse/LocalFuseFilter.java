package org.bitsieve.fuse;

import java.util.Arrays;
import java.util.List;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.container.ContainerWriter;
import org.bitsieve.internal.container.Content;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.filter.AbstractHashFilter;
import org.bitsieve.internal.filter.Batch;
import org.bitsieve.internal.filter.Rates;
import org.bitsieve.key.KeyHasher;

/** The implementation of {@link FuseFilter}. */
final class LocalFuseFilter extends AbstractHashFilter implements FuseFilter, Words.Probe {
  static final String NAME = "fuse";
  private static final String SHARDS = "shards";

  private static final int MIN_SORTED_KEYS = 1 << 16;

  private final Words words;
  private final int width;
  private final int shardBits;
  private final int segmentBits;
  private final long keys;
  private final double fpp;
  private final long[] firstBits;
  private final long[] starts;
  private final long[] multipliers;

  /** Set if one check covers a key's four slots, and each is a field. */
  private final boolean isCompact;

  LocalFuseFilter(Words words, Shard[] shards, int width, long keys, double fpp, KeyHasher hasher) {
    super(hasher);
    this.words = words;
    this.width = width;
    this.keys = keys;
    this.fpp = fpp;
    shardBits = Integer.numberOfTrailingZeros(shards.length);
    segmentBits = shards[0].segmentBits();
    starts = Arrays.stream(shards).mapToLong(Shard::starts).toArray();
    multipliers = Arrays.stream(shards).mapToLong(Shard::multiplier).toArray();
    isCompact =
        width <= Words.FIELD_BITS
            && (((long) Shard.PROBES * width) << segmentBits) <= Words.CHECKED_BITS;
    firstBits = new long[shards.length];
    for (int i = 1; i < shards.length; i++) {
      firstBits[i] = firstBits[i - 1] + Long.SIZE * shards[i - 1].words(width);
    }
  }

  static Plan plan(long keys, double fpp) {
    FuseSizing sizing = FuseSizing.of(keys, fpp);
    Section section =
        section(
            Content.planned(sizing.words()),
            Content.planned(2L * sizing.shards()),
            keys,
            fpp,
            0,
            0);
    return new Plan(
        NAME,
        keys,
        fpp,
        rate(sizing.width(), keys),
        Long.SIZE * sizing.words(),
        ContainerWriter.size(section),
        0,
        Shard.PROBES);
  }

  static LocalFuseFilter restore(Section section, KeyHasher hasher) {
    int width = (int) section.expect(NAME, 4).param(2, 1, FuseSizing.MAX_WIDTH);
    int segmentBits = (int) section.param(3, 0, Shard.MAX_SEGMENT_BITS);
    Words table = section.child(0).expect(SHARDS, 0).words();
    long count = table.length() / 2;
    section.check(
        Long.bitCount(table.length()) == 1 && count >= 1 && count <= 1 << FuseSizing.MAX_SHARD_BITS,
        "number of shards");
    Shard[] shards = new Shard[(int) count];
    long words = 1;
    for (int i = 0; i < count; i++) {
      shards[i] = new Shard(table.get(2L * i), segmentBits, table.get(2L * i + 1));
      section.check(
          shards[i].starts() >= 1 && shards[i].starts() <= Integer.MAX_VALUE >> segmentBits,
          "shard");
      words += shards[i].words(width);
    }
    section.check(words == section.words().length(), "length");
    return new LocalFuseFilter(
        section.words(),
        shards,
        width,
        section.param(0, 0, Long.MAX_VALUE),
        section.rate(1),
        hasher);
  }

  static int shardOf(long hash, int shardBits) {
    return (int) (hash >>> 1 >>> (Long.SIZE - 1 - shardBits));
  }

  @Override
  public boolean mightContain(long key) {
    return mightContainHash(hasher().hash(key));
  }

  @Override
  public boolean mightContainHash(long hash) {
    return keys > 0 && words.test(this, hash);
  }

  @Override
  public boolean test(Words from, long hash) {
    int shard = shardOf(hash, shardBits);
    long first = Shard.firstSlot(hash << shardBits, starts[shard], segmentBits);
    long mixed = hash * multipliers[shard];
    long start = firstBits[shard];
    long last = start + Shard.laterSlot(first, mixed, 3, segmentBits) * width;
    long sum =
        slot(from, start + first * width)
            ^ slot(from, start + Shard.laterSlot(first, mixed, 1, segmentBits) * width)
            ^ slot(from, start + Shard.laterSlot(first, mixed, 2, segmentBits) * width)
            ^ (width <= Words.FIELD_BITS ? from.peekField(last) : from.peekBits(last));
    from.checkField(last);
    return Mix.isZero((sum ^ Shard.fingerprint(hash, width)) << -width);
  }

  private long slot(Words from, long position) {
    if (isCompact) {
      return from.peekFieldAndCheckPages(position);
    }
    long bits = width <= Words.FIELD_BITS ? from.peekField(position) : from.peekBits(position);
    from.checkField(position);
    return bits;
  }

  @Override
  protected void lookUp(Batch batch) {
    // A key's four slots are fetched together, as they lie in the same few pages.
    long[] positions = batch.lines();
    long[] slots = new long[Math.min(positions.length, Shard.PROBES * batch.count)];
    for (int from = 0, count; from < batch.count; from += count) {
      count = Math.min(batch.count - from, slots.length / Shard.PROBES);
      locate(batch.hashes, from, count, positions);
      gather(positions, Shard.PROBES * count, slots);
      for (int i = 0; i < count; i++) {
        long sum = slots[4 * i] ^ slots[4 * i + 1] ^ slots[4 * i + 2] ^ slots[4 * i + 3];
        batch.answers[from + i] =
            Mix.isZero(
                (sum ^ Shard.fingerprint(batch.hashes[from + i], width)) << (Long.SIZE - width));
      }
    }
    if (keys == 0) {
      Arrays.fill(batch.answers, false);
    }
  }

  private void gather(long[] positions, int count, long[] slots) {
    if (width <= Words.FIELD_BITS) {
      words.gatherFields(positions, count, slots);
    } else {
      for (int i = 0; i < count; i++) {
        slots[i] = words.bits(positions[i]);
      }
    }
  }

  /** Sorting pays once a batch would read each cache line of the table twice. */
  @Override
  protected long keysWorthSorting() {
    return Math.max(MIN_SORTED_KEYS, words.length() / 16);
  }

  private void locate(long[] hashes, int from, int count, long[] bits) {
    for (int i = 0; i < count; i++) {
      long hash = hashes[from + i];
      int shard = shardOf(hash, shardBits);
      long first = Shard.firstSlot(hash << shardBits, starts[shard], segmentBits);
      long mixed = hash * multipliers[shard];
      long start = firstBits[shard];
      bits[4 * i] = start + first * width;
      bits[4 * i + 1] = start + Shard.laterSlot(first, mixed, 1, segmentBits) * width;
      bits[4 * i + 2] = start + Shard.laterSlot(first, mixed, 2, segmentBits) * width;
      bits[4 * i + 3] = start + Shard.laterSlot(first, mixed, 3, segmentBits) * width;
    }
  }

  private static double rate(int width, long keys) {
    return keys == 0 ? 0 : Math.scalb(1.0, -width) + Rates.floor((double) keys);
  }

  @Override
  public String kind() {
    return NAME;
  }

  /** Its capacity is its number of keys. */
  @Override
  protected Health tableHealth() {
    return new Health(keys, keys, ContainerWriter.size(section()), fpp, rate(width, keys));
  }

  @Override
  protected Section section() {
    Words table = Words.onHeap(2 * starts.length);
    for (int i = 0; i < starts.length; i++) {
      table.set(2L * i, starts[i]);
      table.set(2L * i + 1, multipliers[i]);
    }
    return section(words, table, keys, fpp, width, segmentBits);
  }

  private static Section section(
      Content words, Content shards, long keys, double fpp, long width, long segmentBits) {
    return new Section(
        NAME,
        List.of(keys, Double.doubleToLongBits(fpp), width, segmentBits),
        words,
        List.of(Section.of(SHARDS, shards)));
  }
}
