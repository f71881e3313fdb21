package org.bitsieve.composite.internal;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.bitsieve.bloom.internal.BitTable;
import org.bitsieve.bloom.internal.Shape;
import org.bitsieve.filter.Health;
import org.bitsieve.internal.hashed.AbstractHashFilter;
import org.bitsieve.internal.hashed.Batch;
import org.bitsieve.internal.sizing.Rates;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.Container;
import org.bitsieve.store.internal.ContainerWriter;
import org.bitsieve.store.internal.Section;

/**
 * An immutable Bloom filter that was built in shards, as {@code bitsieve-spark} does. {@link
 * org.bitsieve.Bitsieve} opens its folder, and saving it makes one file of it.
 */
public final class ShardedFilter extends AbstractHashFilter {
  /** The name of its kind. */
  public static final String KIND = "sharded";

  private final Sharding sharding;
  private final BitTable[] shards;

  /** How each file of a folder is read. */
  public interface Reader {
    Container read(Path file) throws IOException;
  }

  private ShardedFilter(Sharding sharding, BitTable[] shards, KeyHasher hasher) {
    super(hasher);
    this.sharding = sharding;
    this.shards = shards;
  }

  /** Reads a folder, all of whose files must be there. */
  public static ShardedFilter restore(Path folder, Reader reader, Workspace workspace)
      throws IOException {
    Container manifest = reader.read(existing(folder, Sharding.MANIFEST)).verify();
    Sharding sharding = Sharding.readManifest(manifest);
    BitTable[] shards = new BitTable[sharding.shards()];
    for (int i = 0; i < shards.length; i++) {
      shards[i] =
          sharding.readShard(i, reader.read(existing(folder, Sharding.fileName(i))), workspace);
    }
    return new ShardedFilter(sharding, shards, manifest.hasher());
  }

  private static Path existing(Path folder, String name) throws IOException {
    if (!Files.isRegularFile(folder.resolve(name))) {
      throw Sharding.incomplete(folder, name);
    }
    return folder.resolve(name);
  }

  /** Reads the filter from its section of a file. */
  public static ShardedFilter restore(Section section, KeyHasher hasher, Workspace workspace) {
    Sharding sharding = Sharding.of(section, KIND);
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
      batch.answers[i] = mightContainHash(batch.hashes[i]);
    }
  }

  @Override
  public String kind() {
    return KIND;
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
    return sharding.section(KIND, Arrays.stream(shards).map(BitTable::section).toList());
  }
}
