package org.bitsieve.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.LongStream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.bitsieve.Bitsieve;
import org.bitsieve.bitmap.Bitmap;
import org.bitsieve.bitmap.CompressedBitmap;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.KeyedFilter;
import org.bitsieve.filter.Measurement;
import org.bitsieve.formats.KeyType;
import org.bitsieve.formats.SparkFormat;
import org.bitsieve.fuse.FuseFilter;
import org.bitsieve.key.AddressType;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.InvalidFileException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds in local mode and on a cluster alike. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(180)
abstract class SparkContract {
  SparkSession spark;
  @TempDir Path dir;

  abstract SparkSession.Builder configure(SparkSession.Builder builder, Path scratch)
      throws IOException;

  @BeforeAll
  void start(@TempDir Path scratch) throws IOException {
    assumeTrue(Runtime.version().feature() <= 21, "Spark runs on Java 17 and 21");
    SparkSession.Builder builder =
        SparkSession.builder()
            .config("spark.ui.enabled", false)
            .config("spark.log.level", "OFF")
            .config("spark.sql.shuffle.partitions", 3)
            .config("spark.hadoop.fs.flaky.impl", FlakyFiles.class.getName())
            .config("spark.sql.warehouse.dir", scratch.resolve("warehouse").toString());
    spark = configure(builder, scratch).getOrCreate();
  }

  @AfterAll
  void stop() {
    if (spark != null) {
      spark.stop();
    }
  }

  /** Every tenth value is null. */
  private Dataset<Row> ids(long from, long to, String type) {
    return spark
        .range(from, to, 1, 5)
        .selectExpr("if(id % 10 = 0, null, " + type + ") as key", "id");
  }

  @ParameterizedTest
  @ValueSource(strings = {"id", "int(id)", "string(id)", "binary(string(id))"})
  void buildsTheFilterThatJavaBuildsAndTestsColumns(String type) throws IOException {
    BloomFilter built = SparkFilters.build(ids(0, 20_000, type), col("key"), 2_000_000, 1e-4);
    BloomFilter local = BloomFilter.create(2_000_000, 1e-4);
    LongStream.range(0, 20_000).filter(id -> id % 10 != 0).forEach(local::add);
    built.save(dir.resolve("built"));
    local.save(dir.resolve("local"));
    BroadcastFilter filter = BroadcastFilter.of(spark, built);
    filter.register("known");

    assertThat(dir.resolve("built")).hasSameBinaryContentAs(dir.resolve("local"));
    assertThat(ids(10_000, 30_000, type).filter(filter.mightContain(col("key"))).count())
        .isEqualTo(9000);
    assertThat(ids(10_000, 30_000, type).filter("not known(key)").count()).isEqualTo(11_000);
  }

  @Test
  void aListedDomainMatchesWhatLiesUnderIt() {
    KeyHasher domains = KeyHasher.DEFAULT.withType(AddressType.DOMAIN);
    BloomFilter listed =
        SparkFilters.build(
            ids(0, 1000, "concat('Site', id, '.example.')"), col("key"), 1000, 1e-6, domains);
    Dataset<Row> visits = ids(500, 1500, "concat('https://www.site', id, '.example/a')");

    assertThat(visits.filter(BroadcastFilter.of(spark, listed).mightContain(col("key"))).count())
        .isEqualTo(450);
  }

  @Test
  void aPrefilterChangesNoJoin() {
    Dataset<Row> large = ids(0, 50_000, "concat('k', id, string(unhex(if(id % 3 = 0, 'FF', ''))))");
    Dataset<Row> small = large.filter("id < 1000").selectExpr("key as other");
    Dataset<Row> fewer = SparkFilters.prefilter(large, col("key"), small, col("other"), 0.01);

    assertThat(fewer.count()).isBetween(900L, 1600L);
    assertThat(fewer.join(small, expr("key = other")).count()).isEqualTo(900);
    assertThatThrownBy(() -> SparkFilters.prefilter(large, col("id"), small, col("other"), 0.01))
        .hasMessageContaining("differ in type");
  }

  @Test
  void refusesWhatItCannotHold() throws IOException {
    assertThatThrownBy(() -> SparkFilters.build(ids(0, 9, "double(id)"), col("key"), 9, 0.01))
        .hasMessageContaining("double");
    ByteArrayOutputStream sketch = new ByteArrayOutputStream();
    org.apache.spark.util.sketch.BloomFilter.create(9).writeTo(sketch);
    Filter foreign = SparkFormat.read(sketch.toByteArray(), KeyType.LONG);
    assertThatThrownBy(() -> BroadcastFilter.of(spark, foreign))
        .hasMessageContaining("another tool's");
    for (long capacity : new long[] {100, 7000}) {
      assertThatThrownBy(() -> SparkFilters.build(ids(0, 10_000, "id"), col("key"), capacity, 0.01))
          .isInstanceOf(FilterFullException.class);
    }
  }

  @Test
  void aBitmapWorksBesideSparksOlderRoaringBitmap() throws IOException {
    CompressedBitmap ids = CompressedBitmap.create();
    LongStream.range(0, 100).forEach(id -> ids.add(id * id * id));
    ids.save(dir.resolve("ids"));
    Bitmap saved = Bitsieve.open(dir.resolve("ids"), Bitmap.class);
    saved.remove(1);
    saved.or(ids);
    saved.and(ids);
    saved.remove(8);

    assertThat(saved).hasSize(99).startsWith(0L, 1L, 27L);
    assertThat(
            spark
                .range(100)
                .filter(BroadcastFilter.of(spark, saved).mightContain(col("id")))
                .count())
        .isEqualTo(4);
  }

  @Test
  void refusesACollatedColumn() {
    assumeFalse(spark.version().startsWith("3."), "Spark 3 has no collations");
    Dataset<Row> collated = ids(0, 9, "collate(string(id), 'UTF8_LCASE')");
    BroadcastFilter filter = BroadcastFilter.of(spark, BloomFilter.create(9, 0.01));
    filter.register("known");

    assertThatThrownBy(() -> SparkFilters.build(collated, col("key"), 9, 0.01))
        .hasMessageContaining("collation");
    assertThatThrownBy(() -> collated.filter(filter.mightContain(col("key"))).count())
        .hasMessageContaining("collation");
    assertThatThrownBy(() -> collated.filter("known(key)").count())
        .hasMessageContaining("collation");
    assertThat(collated.filter("known(collate(key, 'UTF8_BINARY'))").count()).isZero();
  }

  @Test
  void charColumnsOfTwoWidthsMatch() throws IOException {
    for (int width : new int[] {5, 8}) {
      spark.sql("CREATE TABLE char" + width + " (k CHAR(" + width + ")) USING json");
      spark.sql("INSERT INTO char" + width + " SELECT string(id) FROM range(0, 1000, 1, 1)");
    }
    Dataset<Row> narrow = spark.table("char5");
    Dataset<Row> wide = spark.table("char8");
    BloomFilter filter = SparkFilters.build(narrow, col("k"), 1000, 0.01);
    String folder = dir.resolve("shards").toString();
    ShardedFilters.build(narrow, col("k"), 1000, 0.01, 2, folder);

    assertThat(
            SparkFilters.prefilter(wide, col("k"), narrow, col("k"), 0.01)
                .join(narrow, "k")
                .count())
        .isEqualTo(1000);
    assertThat(wide.filter(BroadcastFilter.of(spark, filter).mightContain(col("k"))).count())
        .isEqualTo(1000);
    assertThat(ShardedFilters.mightContain(wide, col("k"), folder, "maybe").filter("maybe").count())
        .isEqualTo(1000);
  }

  @Test
  void refusesAShardThatAnEarlierBuildLeavesLate() throws IOException {
    ShardedFilters.build(
        ids(0, 9, "id"), col("key"), 9, 0.01, 1, dir.resolve("earlier").toString());
    byte[] stale = Files.readAllBytes(dir.resolve("earlier/shard-00000.sieve"));
    String folder = Files.createDirectory(dir.resolve("later")).toString();
    FilterFunction<Row> leavesIt =
        row -> Files.exists(Files.write(Path.of(folder, "shard-00000.sieve"), stale));

    assertThatThrownBy(
            () ->
                ShardedFilters.build(
                    ids(1, 2, "id").filter(leavesIt), col("key"), 9, 0.01, 1, folder))
        .hasMessageContaining("not shard 0");
    assertThat(Path.of(folder, "manifest.sieve")).doesNotExist();
  }

  @Test
  void buildsInShardsThatSparkAndCoreQueryAlike() throws IOException {
    Path folder = dir.resolve("shards");
    ShardedFilters.build(ids(0, 100_000, "id"), col("key"), 90_000, 0.01, 7, folder.toString());
    Filter filter = Bitsieve.verify(folder);
    Dataset<Row> answered =
        ShardedFilters.mightContain(
            ids(50_000, 150_000, "string(id)"), col("key"), folder.toString(), "maybe");

    assertThat(answered.columns()).containsExactly("key", "id", "maybe");
    assertThat(
            answered.collectAsList().stream()
                .filter(
                    row ->
                        row.getBoolean(2)
                            == (!row.isNullAt(0) && filter.mightContain(row.getLong(1)))))
        .hasSize(100_000);
    assertThat(LongStream.range(0, 100_000).allMatch(id -> id % 10 == 0 || filter.mightContain(id)))
        .isTrue();
    assertThat(Measurement.ofGeneratedKeys(filter, 1_000_000, 1).rate()).isBetween(0.003, 0.01);
    assertThatThrownBy(() -> Bitsieve.open(folder.resolve("shard-00000.sieve")))
        .hasMessageContaining("folder");

    Path other = dir.resolve("other");
    ShardedFilters.build(ids(0, 10, "id"), col("key"), 90_000, 0.01, 7, other.toString());
    Files.copy(
        other.resolve("shard-00003.sieve"),
        folder.resolve("shard-00003.sieve"),
        StandardCopyOption.REPLACE_EXISTING);
    assertThatThrownBy(() -> Bitsieve.open(folder)).hasMessageContaining("not shard 3");
    for (String name : new String[] {"shard-00001.sieve", "manifest.sieve"}) {
      Files.delete(folder.resolve(name));
      assertThatThrownBy(() -> Bitsieve.open(folder))
          .isInstanceOf(InvalidFileException.class)
          .hasMessageContaining(name);
      assertThatThrownBy(
              () ->
                  ShardedFilters.mightContain(
                      ids(0, 1, "id"), col("key"), folder.toString(), "maybe"))
          .hasMessageContaining(name);
    }
  }

  @Test
  void retriedTasksGiveTheSameShards() throws IOException {
    Dataset<Row> flaky =
        ids(0, 50_000, "id").filter((FilterFunction<Row>) SparkContract::failOnFirstAttempt);
    ShardedFilters.build(flaky, col("key"), 50_000, 0.01, 3, "flaky://" + dir.resolve("retried"));
    ShardedFilters.build(
        ids(0, 50_000, "id"), col("key"), 50_000, 0.01, 3, dir.resolve("plain").toString());
    Filter retried = Bitsieve.verify(dir.resolve("retried"));
    Filter plain = Bitsieve.verify(dir.resolve("plain"));

    assertThat(retried.health()).isEqualTo(plain.health());
    assertThat(
            LongStream.range(0, 500_000)
                .allMatch(id -> retried.mightContain(id) == plain.mightContain(id)))
        .isTrue();
    assertThat(dir.resolve("retried").toFile().list()).hasSize(4);
  }

  private static boolean failOnFirstAttempt(Row row) {
    if (row.getLong(1) % 10_000 == 9000 && TaskContext.get().attemptNumber() == 0) {
      throw new IllegalStateException("a task fails midway");
    }
    return true;
  }

  @Test
  void aFilterTravelsInAClosureAndThroughKryo() {
    FuseFilter filter = FuseFilter.of(LongStream.range(0, 1000).toArray(), 1e-9);
    Kryo kryo = new Kryo();
    kryo.addDefaultSerializer(Filter.class, JavaSerializer.class);
    kryo.addDefaultSerializer(KeyedFilter.class, JavaSerializer.class);
    KeyedFilter<Long> next = filter.keyedBy((Long id) -> id + 1);
    Output out = new Output(64, -1);
    kryo.writeClassAndObject(out, new Object[] {filter, next});
    Object[] copies = (Object[]) kryo.readClassAndObject(new Input(out.toBytes()));

    assertThat(copies[0]).isEqualTo(filter).isEqualTo(((KeyedFilter<?>) copies[1]).filter());
    assertThat(spark.range(5000).filter((FilterFunction<Long>) next::test).count()).isEqualTo(999);
  }
}
