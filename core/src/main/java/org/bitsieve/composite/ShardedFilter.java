package org.bitsieve.composite;

import java.io.IOException;
import java.io.OutputStream;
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
    sharding(minKeys, settings.fpp);
    return new SpoolingBuilder<>(
        settings.hasher,
        new HashSpool(settings.workspace, 0),
        spool -> {
          long keys = settings.keys == null ? spool.distinctBound() : settings.keys;
          Sharding sharding = sharding(keys, settings.fpp);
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
    for (int i = 0; i < batch.count; i++) {
      batch.bits[i] = Sharding.inner(batch.hashes[i]);
    }
    shards[0]
        .words()
        .guard(
            () -> {
              for (int i = 0; i < batch.count; i++) {
                batch.first[i] = shards[sharding.shardOf(batch.hashes[i])].touch(batch.bits[i]);
              }
            });
    for (int i = 0; i < batch.count; i++) {
      batch.answers[i] = shards[sharding.shardOf(batch.hashes[i])].contains(batch.bits[i]);
    }
  }

  @Override
  public String kind() {
    return Sharding.WHOLE_TYPE;
  }

  @Override
  public Health health() {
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
  public void writeTo(OutputStream out) throws IOException {
    ContainerWriter.write(hasher(), section(), out);
  }

  private Section section() {
    return sharding.section(
        Sharding.WHOLE_TYPE, Arrays.stream(shards).map(BitTable::section).toList());
  }
}
