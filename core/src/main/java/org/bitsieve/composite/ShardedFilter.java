package org.bitsieve.composite;

import java.util.Arrays;
import java.util.Collections;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.bloom.BitTable;
import org.bitsieve.internal.bloom.Layout;
import org.bitsieve.internal.bloom.Shape;
import org.bitsieve.internal.bloom.Sharding;
import org.bitsieve.internal.container.ContainerWriter;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.disk.HashSpool;
import org.bitsieve.internal.filter.AbstractHashFilter;
import org.bitsieve.internal.filter.Batch;
import org.bitsieve.internal.filter.Rates;
import org.bitsieve.internal.filter.Settings;
import org.bitsieve.internal.filter.SpoolingBuilder;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/**
 * An immutable Bloom filter that was built in shards, as {@code bitsieve-spark} does. {@link
 * org.bitsieve.Bitsieve} opens its folder, and saving it makes one file of it.
 */
final class ShardedFilter extends AbstractHashFilter {
  private static final long KEYS_PER_SHARD = 100_000_000;

  /** A shard needs so many keys of a batch to gain from overlapping their cache misses. */
  private static final int MIN_GROUP = 4;

  private final Sharding sharding;
  private final BitTable[] shards;

  private ShardedFilter(Sharding sharding, BitTable[] shards, KeyHasher hasher) {
    super(hasher);
    this.sharding = sharding;
    this.shards = shards;
  }

  private static Sharding sharding(long capacity, double fpp) {
    Sharding sharding =
        new Sharding(
            capacity,
            fpp,
            (int) Math.min(Sharding.MAX_SHARDS, 1 + Math.max(0, capacity) / KEYS_PER_SHARD),
            0);
    if (sharding.shape().layout().words() > Layout.MAX_WORDS / sharding.shards()) {
      throw Rates.tooLarge(capacity);
    }
    return sharding;
  }

  static Plan plan(long capacity, double fpp) {
    Sharding sharding = sharding(capacity, fpp);
    Shape shape = sharding.shape();
    Plan one =
        shape.plan(
            sharding.section(
                Sharding.WHOLE_TYPE,
                Collections.nCopies(sharding.shards(), shape.plannedSection())),
            fpp);
    return new Plan(
        one.kind(),
        sharding.capacity(),
        fpp,
        one.expectedFpp(),
        one.bits() * sharding.shards(),
        one.bytes(),
        one.hashes(),
        one.reads());
  }

  static FilterBuilder<ShardedFilter> builder(Settings settings) {
    long minKeys = settings.keys == null ? 1 : settings.keys;
    sharding(minKeys, settings.hasher.rateOfProbe(settings.fpp));
    return new SpoolingBuilder<>(
        settings.hasher,
        new HashSpool(settings.workspace, 0),
        spool -> {
          long keys = settings.keys == null ? spool.distinctBound() : settings.keys;
          Sharding sharding = sharding(keys, settings.hasher.rateOfProbe(settings.fpp));
          BitTable[] shards = new BitTable[sharding.shards()];
          Arrays.setAll(
              shards,
              i -> BitTable.empty(sharding.shape(), settings.workspace.share(shards.length)));
          spool.drain(
              (hashes, count) -> {
                for (int i = 0; i < count; i++) {
                  shards[sharding.shardOf(hashes[i])].add(Sharding.inner(hashes[i])).isNew(keys);
                }
              });
          return new ShardedFilter(sharding, shards, settings.hasher);
        });
  }

  static ShardedFilter restore(Section section, KeyHasher hasher, Workspace workspace) {
    Sharding sharding = Sharding.of(section, Sharding.WHOLE_TYPE);
    BitTable[] shards = new BitTable[sharding.shards()];
    Arrays.setAll(shards, i -> BitTable.restore(section.child(i), Shape.BLOCKED, workspace));
    return new ShardedFilter(sharding, shards, hasher);
  }

  @Override
  public boolean mightContainHash(long hash) {
    return shards[sharding.shardOf(hash)].contains(Sharding.inner(hash));
  }

  @Override
  protected void lookUp(Batch batch) {
    if (shards.length > batch.count / MIN_GROUP) {
      for (int i = 0; i < batch.count; i++) {
        batch.answers[i] = mightContainHash(batch.hashes[i]);
      }
      return;
    }
    // Each shard's keys are chained through the batch, by their places from 1.
    int[] heads = new int[shards.length];
    for (int i = 0; i < batch.count; i++) {
      int shard = sharding.shardOf(batch.hashes[i]);
      batch.first[i] = heads[shard];
      heads[shard] = i + 1;
    }
    Batch group = batch.selectAll();
    for (int shard = 0; shard < shards.length; shard++) {
      int count = 0;
      for (int next = heads[shard]; next != 0; next = (int) batch.first[next - 1]) {
        batch.second[count] = next - 1L;
        group.hashes[count++] = Sharding.inner(batch.hashes[next - 1]);
      }
      group.count = count;
      shards[shard].contains(group);
      for (int i = 0; i < count; i++) {
        batch.answers[(int) batch.second[i]] = group.answers[i];
      }
    }
  }

  @Override
  public String kind() {
    return Sharding.WHOLE_TYPE;
  }

  @Override
  protected Health tableHealth() {
    double keys = Arrays.stream(shards).mapToDouble(BitTable::keys).sum();
    double rate =
        Arrays.stream(shards).mapToDouble(shard -> shard.shape().rate(shard.keys())).sum()
            / shards.length;
    return new Health(
        Math.round(keys),
        sharding.capacity(),
        ContainerWriter.size(section()),
        sharding.fpp(),
        rate + Rates.floor(keys));
  }

  @Override
  protected Section section() {
    return sharding.section(
        Sharding.WHOLE_TYPE, Arrays.stream(shards).map(BitTable::section).toList());
  }
}
