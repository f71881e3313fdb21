package org.bitsieve.spi;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.Iterator;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongPredicate;
import org.bitsieve.internal.bloom.BitTable;
import org.bitsieve.internal.bloom.Shape;
import org.bitsieve.internal.bloom.Sharding;
import org.bitsieve.internal.container.Container;
import org.bitsieve.internal.container.Section;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.InvalidFileException;
import org.bitsieve.store.Workspace;

/** Writes and reads the files of a sharded filter, one at a time and wherever they lie. */
public final class Shards implements Serializable {
  public static final String MANIFEST = Sharding.MANIFEST;

  /** What a folder's manifest says. */
  public record Manifest(Shards shards, KeyHasher hasher) {}

  private final Sharding sharding;

  private Shards(Sharding sharding) {
    this.sharding = sharding;
  }

  /** Plans a new build, and refuses one whose shards cannot be made. */
  public static Shards plan(long capacity, double fpp, int count) {
    Sharding sharding = new Sharding(capacity, fpp, count, ThreadLocalRandom.current().nextLong());
    sharding.shape();
    return new Shards(sharding);
  }

  public static Manifest readManifest(String source, InputStream in) throws IOException {
    Container file = Container.read(source, in, Workspace.defaults());
    return new Manifest(new Shards(Sharding.readManifest(file)), file.hasher());
  }

  public static String fileName(int shard) {
    return Sharding.fileName(shard);
  }

  public static InvalidFileException incomplete(Object folder, String missing) {
    return Sharding.incomplete(folder, missing);
  }

  /** Returns the hash by which a key's own shard knows it. */
  public static long inner(long hash) {
    return Sharding.inner(hash);
  }

  public int count() {
    return sharding.shards();
  }

  public int shardOf(long hash) {
    return sharding.shardOf(hash);
  }

  public void writeManifest(KeyHasher hasher, OutputStream out) throws IOException {
    sharding.writeManifest(hasher, out);
  }

  /** Writes the file of a shard that holds these {@link #inner} hashes. */
  public void writeShard(
      int shard, Iterator<long[]> hashes, KeyHasher hasher, Workspace workspace, OutputStream out)
      throws IOException {
    BitTable table = BloomShape.fill(sharding.shape(), hashes, sharding.capacity(), workspace);
    sharding.writeShard(shard, table, hasher, out);
  }

  /** Reads a shard's file, and returns its test of an {@link #inner} hash. */
  public LongPredicate readShard(int shard, String source, InputStream in, Workspace workspace)
      throws IOException {
    Section table = sharding.readShard(shard, Container.read(source, in, workspace));
    return BitTable.restore(table, Shape.BLOCKED, workspace)::contains;
  }
}
