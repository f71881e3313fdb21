package org.bitsieve.internal.bloom;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.container.Container;
import org.bitsieve.internal.container.ContainerWriter;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.filter.Rates;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.InvalidFileException;

/**
 * How a Bloom filter is cut by key hash into shards, each a file of its own in one folder.
 *
 * @param build a random number that ties the shards to their manifest
 */
public record Sharding(long capacity, double fpp, int shards, long build) implements Serializable {
  public static final String MANIFEST = "manifest.sieve";
  public static final String WHOLE_TYPE = "sharded";
  public static final String MANIFEST_TYPE = "manifest";
  public static final String SHARD_TYPE = "shard";
  public static final int MAX_SHARDS = 50_000;

  private static final int INNER_DRAW = -3;

  public Sharding {
    capacity = Rates.capacity(capacity);
    Rates.budget(capacity, fpp);
    if (shards < 1 || shards > MAX_SHARDS) {
      throw new IllegalArgumentException(
          "the shards must number from 1 to " + MAX_SHARDS + ", not " + shards);
    }
  }

  public static String fileName(int shard) {
    return String.format(Locale.ROOT, "shard-%05d.sieve", shard);
  }

  public int shardOf(long hash) {
    return (int) Mix.reduce(hash, shards);
  }

  /** A shard's hashes share their top bits, which its table must not see. */
  public static long inner(long hash) {
    return Mix.draw(hash, INNER_DRAW);
  }

  /** Sized for eight standard deviations more keys than a shard's mean. */
  public Shape shape() {
    double mean = (double) capacity / shards;
    long most = (long) Math.min((double) capacity, Math.ceil(mean + 8 * Math.sqrt(mean) + 20));
    return Sizing.part(most, Rates.budget(capacity, fpp));
  }

  public Section section(String type, List<Section> children) {
    return Section.of(type, children, capacity, Double.doubleToLongBits(fpp), shards, build);
  }

  public static Sharding of(Section section, String type) {
    long capacity = section.expect(type, 4).param(0, 1, Long.MAX_VALUE);
    return new Sharding(
        capacity, section.rate(1), (int) section.param(2, 1, MAX_SHARDS), section.params().get(3));
  }

  public void writeManifest(KeyHasher hasher, OutputStream out) throws IOException {
    ContainerWriter.write(hasher, section(MANIFEST_TYPE, List.of()), out);
  }

  public static Sharding readManifest(Container file) throws InvalidFileException {
    return file.decode(root -> of(root, MANIFEST_TYPE));
  }

  public void writeShard(int shard, BitTable table, KeyHasher hasher, OutputStream out)
      throws IOException {
    ContainerWriter.write(
        hasher, Section.of(SHARD_TYPE, List.of(table.section()), build, shard), out);
  }

  public Section readShard(int shard, Container file) throws InvalidFileException {
    return file.decode(
        root -> {
          if (!root.expect(SHARD_TYPE, 2).params().equals(List.of(build, (long) shard))) {
            throw new IllegalArgumentException(
                "it is not shard " + shard + " of this manifest's build");
          }
          Shape.of(root.child(0), Shape.BLOCKED);
          return root.child(0);
        });
  }

  /** Reads a folder, all of whose files must be there, as if it were one file. */
  public static Container readFolder(Path folder, Container.Reader reader) throws IOException {
    Container manifest = reader.read(existing(folder, MANIFEST)).verify();
    Sharding sharding = readManifest(manifest);
    List<Section> shards = new ArrayList<>();
    for (int i = 0; i < sharding.shards; i++) {
      shards.add(sharding.readShard(i, reader.read(existing(folder, fileName(i)))));
    }
    return manifest.withRoot(sharding.section(WHOLE_TYPE, shards));
  }

  private static Path existing(Path folder, String name) throws IOException {
    if (!Files.isRegularFile(folder.resolve(name))) {
      throw incomplete(folder, name);
    }
    return folder.resolve(name);
  }

  public static InvalidFileException incomplete(Object folder, String missing) {
    return new InvalidFileException(
        folder.toString(), "this is not a whole sharded filter: " + missing + " is missing");
  }
}
