package org.bitsieve.bench.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Job;
import org.bitsieve.bench.harness.Keys;
import org.bitsieve.bench.harness.Table;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.crawl.Request;
import org.bitsieve.crawl.SeenSet;
import org.bitsieve.crawl.Urls;
import org.bitsieve.filter.Measurement;
import org.bitsieve.internal.base.Parallel;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** The seen-set against RocksDB alone, and the plain filter at a large crawl's size. */
public final class CrawlSuite {
  private static final int URLS = 20_000_000;
  private static final int LINKS = 50;

  private CrawlSuite() {}

  public static void run() throws Exception {
    Path dir = Files.createTempDirectory(Harness.DIR, "crawl");
    Job.Cost ours = Job.java(Offers.class, "ours", dir.resolve("ours")).time(1);
    long needlessReads = Long.parseLong(Files.readString(Job.OUTPUT).strip());
    Job.Cost theirs = Job.java(Offers.class, "theirs", dir.resolve("theirs")).time(1);
    new Job("rm", "-r", dir).time(1);
    Table table =
        new Table(
            "", "seconds", "peak MB", "times RocksDB's speed", "new URLs that need no read, %");
    table.cost("`SeenSet`", ours, ours.speedOver(theirs), 100 - 100.0 * needlessReads / URLS);
    table.cost("RocksDB alone", theirs, "-", "-");
  }

  /**
   * Offers new URLs a page at a time, and then a few old ones. Both sides keep the same records.
   */
  static final class Offers {
    private interface Store {
      int offer(List<String> urls) throws IOException, RocksDBException;
    }

    private static void drive(Store store) throws IOException, RocksDBException {
      for (long from = 0; from < URLS; from += LINKS) {
        Harness.check(store.offer(page(from)) == LINKS, "a new URL was taken for seen");
      }
      for (long from = 0; from < URLS; from += URLS / 100) {
        Harness.check(store.offer(page(from)) == 0, "a seen URL was taken for new");
      }
    }

    private static List<String> page(long from) {
      return LongStream.range(from, from + LINKS).mapToObj(Keys::url).toList();
    }

    public static void main(String[] args) throws IOException, RocksDBException {
      if (args[0].equals("ours")) {
        try (SeenSet seen = SeenSet.open(Path.of(args[1]), URLS)) {
          drive(urls -> seen.offerAll(urls.stream().map(Request::of).toList()));
          System.out.println(seen.stats().needlessReads());
        }
        return;
      }
      RocksDB.loadLibrary();
      try (Options options =
              new Options()
                  .setCreateIfMissing(true)
                  .setCompressionType(CompressionType.LZ4_COMPRESSION);
          ColumnFamilyOptions ofQueue =
              new ColumnFamilyOptions().setCompressionType(CompressionType.LZ4_COMPRESSION);
          org.rocksdb.BloomFilter bloom = new org.rocksdb.BloomFilter(10);
          WriteOptions logged = new WriteOptions();
          RocksDB db =
              RocksDB.open(
                  options.setTableFormatConfig(new BlockBasedTableConfig().setFilterPolicy(bloom)),
                  args[1]);
          ColumnFamilyHandle queue =
              db.createColumnFamily(new ColumnFamilyDescriptor("queue".getBytes(UTF_8), ofQueue))) {
        long[] end = {0};
        drive(
            urls -> {
              List<byte[]> keys =
                  urls.stream()
                      .map(Urls::normalize)
                      .distinct()
                      .map(url -> url.getBytes(UTF_8))
                      .toList();
              List<byte[]> found = db.multiGetAsList(keys);
              try (WriteBatch batch = new WriteBatch()) {
                for (int i = 0; i < keys.size(); i++) {
                  if (found.get(i) == null) {
                    byte[] place = ByteBuffer.allocate(Long.BYTES).putLong(end[0]++).array();
                    batch.put(keys.get(i), place);
                    batch.put(queue, place, keys.get(i));
                  }
                }
                db.write(logged, batch);
                return batch.count() / 2;
              }
            });
      }
    }
  }

  /** Needs 17 GB of memory. */
  public static void fiveBillion() throws Exception {
    String[] found =
        Job.java(Fill.class)
            .env("JDK_JAVA_OPTIONS", "-Xmx17g -Xmn200m -XX:+UseTransparentHugePages")
            .output()
            .split(" ", -1);
    new Table("5x10^9 keys at 0.001%", "GiB", "seconds to fill", "measured rate, per million")
        .row(
            "`BloomFilter` on the heap",
            Double.valueOf(found[0]),
            Double.valueOf(found[1]),
            Double.valueOf(found[2]));
  }

  static final class Fill {
    private static final long KEYS = 5_000_000_000L;
    private static final int STEP = 10_000;

    public static void main(String[] args) throws IOException {
      BloomFilter filter =
          BloomFilter.create(
              KEYS, 1e-5, KeyHasher.DEFAULT, Workspace.defaults().withMemory(16L << 30));
      long start = System.nanoTime();
      Parallel.forEach(
          (int) (KEYS / STEP),
          Parallel.cores(),
          step -> {
            if (step % 10_000 == 0) {
              System.err.println((long) step * STEP + " keys");
            }
            filter.add(keys(step), new boolean[STEP]);
          });
      double seconds = (System.nanoTime() - start) / 1e9;
      for (int step = 0; step < KEYS / STEP; step += 1000) {
        Harness.check(LongStream.of(keys(step)).allMatch(filter::mightContain), "a key is missing");
      }
      System.out.println(
          filter.health().bytes() / 0x1p30
              + " "
              + seconds
              + " "
              + 1e6 * Measurement.ofGeneratedKeys(filter, 100_000_000, 1).rate());
    }

    private static long[] keys(int step) {
      return LongStream.range((long) step * STEP, (step + 1L) * STEP).toArray();
    }
  }
}
