package org.bitsieve.spark;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.spi.BloomShape;
import org.bitsieve.spi.WordArray;
import org.bitsieve.store.Workspace;
import scala.Tuple2;

/**
 * Builds filters that fit one executor from a column of integers, strings or binaries. A value is
 * the same key as in Java or in a file of lines, and a null is never a member.
 */
public final class SparkFilters {
  private static final int SLICE_WORDS = 1 << 18;

  private SparkFilters() {}

  /** Builds a filter with the default key options. */
  public static BloomFilter build(Dataset<?> data, Column key, long capacity, double fpp) {
    return build(data, key, capacity, fpp, KeyHasher.DEFAULT);
  }

  /**
   * Builds a filter and brings it to the driver, whose {@code spark.driver.maxResultSize} must
   * allow it.
   *
   * @throws FilterFullException if the column has more distinct values than the capacity allows
   */
  public static BloomFilter build(
      Dataset<?> data, Column key, long capacity, double fpp, KeyHasher hasher) {
    double rate = hasher.rateOfProbe(fpp);
    BloomShape shape = BloomShape.of(capacity, rate);
    ColumnKeys keys = new ColumnKeys(ColumnKeys.hasherFor(data, key, hasher));
    JavaRDD<long[]> hashes = keys.hashes(data, key);
    int tasks = Math.max(1, Math.min(hashes.getNumPartitions(), Cores.of(hashes.context())));
    // Each task fills a whole table. They are joined slice by slice, so the driver gets only one.
    List<Tuple2<Integer, long[]>> slices =
        Tables.run(
            () ->
                hashes
                    .coalesce(tasks)
                    .mapPartitionsToPair(
                        blocks ->
                            slices(BloomShape.of(capacity, rate).fill(blocks, Tables.workspace())))
                    .reduceByKey(SparkFilters::or, 4 * tasks)
                    .collect());
    Workspace workspace = Workspace.defaults();
    WordArray words = WordArray.allocate(shape.words(), workspace);
    slices.forEach(
        slice -> words.write((long) slice._1() * SLICE_WORDS, slice._2(), 0, slice._2().length));
    if (words.bitCount() > shape.limit()) {
      throw new FilterFullException(capacity, "give it a larger one");
    }
    return shape.filterOf(words, keys.hasher(), workspace);
  }

  private static Iterator<Tuple2<Integer, long[]>> slices(WordArray words) {
    return IntStream.range(0, (int) ((words.length() - 1) / SLICE_WORDS + 1))
        .mapToObj(
            index -> {
              long from = (long) index * SLICE_WORDS;
              long[] slice = new long[(int) Math.min(SLICE_WORDS, words.length() - from)];
              words.read(from, slice, 0, slice.length);
              return new Tuple2<>(index, slice);
            })
        .iterator();
  }

  private static long[] or(long[] into, long[] other) {
    Arrays.setAll(into, i -> into[i] | other[i]);
    return into;
  }

  /**
   * Drops most rows of {@code large} that have no match in {@code small}. Call it before an inner
   * or semi join on equal keys, so that the join shuffles fewer rows.
   *
   * <p>This call reads {@code small} twice, so cache it if it is costly to compute. It must have
   * the same keys when the join runs.
   */
  public static <T> Dataset<T> prefilter(
      Dataset<T> large, Column largeKey, Dataset<?> small, Column smallKey, double fpp) {
    if (ColumnKeys.typeOf(large, largeKey) != ColumnKeys.typeOf(small, smallKey)) {
      throw new IllegalArgumentException(
          largeKey
              + " and "
              + smallKey
              + " differ in type, and a join could match values that are different keys; cast one");
    }
    // The join pads CHAR columns to one width.
    KeyHasher hasher =
        KeyHasher.DEFAULT.withTrim(ColumnKeys.typeOf(small, smallKey) == ColumnKeys.Type.TEXT);
    long keys =
        new ColumnKeys(hasher)
            .hashes(small, smallKey)
            .map(block -> (long) block.length)
            .fold(0L, Long::sum);
    BloomFilter filter = build(small, smallKey, Math.max(1, keys), fpp, hasher);
    return large.filter(BroadcastFilter.of(large.sparkSession(), filter).mightContain(largeKey));
  }
}
