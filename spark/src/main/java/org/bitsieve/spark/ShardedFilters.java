package org.bitsieve.spark;

import static org.apache.spark.sql.functions.col;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.LongPredicate;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.spi.Shards;
import org.jspecify.annotations.Nullable;

/**
 * Builds and queries a Bloom filter that is too large for one executor, as a folder of shards. A
 * task holds one shard at a time, and the driver none. {@code Bitsieve.open} reads the folder too.
 */
public final class ShardedFilters {
  private static final String HASH = "__bitsieve_hash";
  private static final String SHARD = "__bitsieve_shard";

  private ShardedFilters() {}

  /** Builds with the default key options. */
  public static void build(
      Dataset<?> data, Column key, long capacity, double fpp, int shards, String folder)
      throws IOException {
    build(data, key, capacity, fpp, shards, folder, KeyHasher.DEFAULT);
  }

  /**
   * Builds the shards. It shuffles the keys' hashes, 8 bytes per row, to one task per shard. The
   * manifest is written last, so a failed build leaves nothing that can be opened.
   *
   * @param shards up to 50,000; choose the number so that a shard has a few hundred megabytes
   * @param folder a Hadoop path that is new or empty
   * @throws org.bitsieve.filter.FilterFullException if there are more keys than the capacity allows
   */
  public static void build(
      Dataset<?> data,
      Column key,
      long capacity,
      double fpp,
      int shards,
      String folder,
      KeyHasher hasher)
      throws IOException {
    Shards sharding = Shards.plan(capacity, hasher.rateOfProbe(fpp), shards);
    ColumnKeys keys = new ColumnKeys(ColumnKeys.hasherFor(data, key, hasher));
    ShardFolder target = ShardFolder.of(data, folder);
    if (!target.names().isEmpty()) {
      throw new IOException(target.path() + " is not empty; delete it, or build into a new folder");
    }
    Tables.run(
        () ->
            keys.hashes(data, key)
                .mapPartitionsToPair(blocks -> new Scatter(blocks, sharding))
                // An Integer is its own hash code, so partition i is shard i.
                .partitionBy(new HashPartitioner(shards))
                .values()
                .mapPartitionsWithIndex(
                    (shard, blocks) -> {
                      boolean first =
                          target.write(
                              Shards.fileName(shard),
                              out ->
                                  sharding.writeShard(
                                      shard, blocks, keys.hasher(), Tables.workspace(), out));
                      if (!first) {
                        // That of an earlier attempt will do, but a late task of an earlier build
                        // may have left it.
                        target.readShard(sharding, shard);
                      }
                      return List.of(shard).iterator();
                    },
                    false)
                .count());
    requireShards(target, sharding);
    if (!target.write(Shards.MANIFEST, out -> sharding.writeManifest(keys.hasher(), out))) {
      throw new IOException(
          "another build has written to " + target.path() + "; give each a folder of its own");
    }
  }

  private static void requireShards(ShardFolder folder, Shards sharding) throws IOException {
    Set<String> names = folder.names();
    for (int shard = 0; shard < sharding.count(); shard++) {
      if (!names.contains(Shards.fileName(shard))) {
        throw Shards.incomplete(folder.path(), Shards.fileName(shard));
      }
    }
  }

  /**
   * Returns the rows, shuffled by shard, with a boolean column of this name that is false where the
   * key is null or surely absent.
   *
   * @throws org.bitsieve.store.InvalidFileException if the manifest or a shard is missing
   */
  public static Dataset<Row> mightContain(Dataset<?> data, Column key, String folder, String answer)
      throws IOException {
    ColumnKeys.typeOf(data, key);
    ShardFolder source = ShardFolder.of(data, folder);
    if (!source.names().contains(Shards.MANIFEST)) {
      throw Shards.incomplete(source.path(), Shards.MANIFEST);
    }
    Shards.Manifest manifest = source.readManifest();
    if (manifest.hasher().type() != null) {
      throw new IllegalArgumentException(
          "a lookup of an address may need several shards; give Bitsieve.open of "
              + folder
              + " to BroadcastFilter");
    }
    Shards sharding = manifest.shards();
    requireShards(source, sharding);
    UDF1<@Nullable Long, Integer> shardOf = hash -> hash == null ? -1 : sharding.shardOf(hash);
    Dataset<Row> shuffled =
        data.withColumn(
                HASH,
                functions
                    .udf(new Hash(new ColumnKeys(manifest.hasher())), DataTypes.LongType)
                    .apply(key))
            .withColumn(SHARD, functions.udf(shardOf, DataTypes.IntegerType).apply(col(HASH)))
            .repartition(sharding.count(), col(SHARD))
            .sortWithinPartitions(SHARD);
    MapPartitionsFunction<Row, Row> lookUp = rows -> new Answers(rows, sharding, source);
    return shuffled.mapPartitions(
        lookUp, Encoders.row(data.schema().add(answer, DataTypes.BooleanType, false)));
  }

  private static final class Hash implements UDF1<@Nullable Object, @Nullable Long> {
    private final ColumnKeys keys;
    private transient @Nullable KeyHasher hasher;

    Hash(ColumnKeys keys) {
      this.keys = keys;
    }

    @Override
    public @Nullable Long call(@Nullable Object value) {
      if (hasher == null) {
        hasher = keys.hasher();
      }
      return value == null ? null : ColumnKeys.hash(hasher, value);
    }
  }

  /** Replaces each row's last two columns, its hash and its shard, by its answer. */
  private static final class Answers implements Iterator<Row> {
    private final Iterator<Row> rows;
    private final Shards sharding;
    private final ShardFolder folder;
    private @Nullable LongPredicate table;
    private int loaded;

    Answers(Iterator<Row> rows, Shards sharding, ShardFolder folder) {
      this.rows = rows;
      this.sharding = sharding;
      this.folder = folder;
    }

    @Override
    public boolean hasNext() {
      return rows.hasNext();
    }

    @Override
    public Row next() {
      Row row = rows.next();
      int last = row.size() - 2;
      Object[] values = new Object[last + 1];
      Arrays.setAll(values, row::get);
      values[last] =
          !row.isNullAt(last) && shard(row.getInt(last + 1)).test(Shards.inner(row.getLong(last)));
      return RowFactory.create(values);
    }

    private LongPredicate shard(int shard) {
      if (table == null || loaded != shard) {
        // Lets the last shard go before the next is read.
        table = null;
        try {
          table = folder.readShard(sharding, shard);
        } catch (IOException e) {
          throw new UncheckedIOException(e.getMessage(), e);
        }
        loaded = shard;
      }
      return table;
    }
  }
}
