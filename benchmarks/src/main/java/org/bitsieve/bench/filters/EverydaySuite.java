package org.bitsieve.bench.filters;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.BloomFilter;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.Need;
import org.bitsieve.bench.filters.Lookups.KeyType;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Keys;
import org.bitsieve.bench.harness.Table;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.internal.base.Parallel;
import org.bitsieve.key.ByteSlices;

/** Times every kind's lookups in every form beside Guava's, and prints the worst ratios first. */
public final class EverydaySuite {
  /** A filter to time: one for each kind, and two more ways to make a scalable one. */
  private record Subject(String name, Kind kind, Function<FilterSpec, FilterSpec> resize) {
    boolean isExact() {
      return kind.abilities().contains(Need.EXACTNESS);
    }
  }

  private record Row(String label, Lookups.Cell ours, Lookups.Cell onHeap, Lookups.Cell guava) {
    double ratio() {
      return guava.nanos() / ours.nanos();
    }
  }

  private static final Path FILE = Harness.DIR.resolve("everyday.filter");

  private EverydaySuite() {}

  public static void run() throws Exception {
    run(List.of(1_000_000, 20_000_000), List.of(1e-2, 1e-3, 1e-6));
  }

  public static void quick() throws Exception {
    run(List.of(1_000_000), List.of(1e-2));
  }

  private static List<Subject> subjects() {
    List<Subject> subjects = new ArrayList<>();
    subjects.add(new Subject("default build", Kind.SCALABLE, spec -> FilterSpec.of(Kind.SCALABLE)));
    subjects.add(new Subject("grown", Kind.SCALABLE, spec -> spec.withKeys(1000)));
    Stream.of(Kind.values())
        .forEach(kind -> subjects.add(new Subject(kind.toString(), kind, spec -> spec)));
    return subjects;
  }

  private static void run(List<Integer> sizes, List<Double> rates) throws Exception {
    List<Row> rows = new ArrayList<>();
    for (int keys : sizes) {
      List<ByteSlices> members = members(keys);
      for (double fpp : rates) {
        Map<String, Lookups.Cell> guava = null;
        for (Subject subject : subjects()) {
          String label =
              "%s, %,d, %s"
                  .formatted(
                      subject.name,
                      keys,
                      BigDecimal.valueOf(fpp).stripTrailingZeros().toPlainString());
          if (!Harness.isSelected(label) || (subject.isExact() && fpp != rates.get(0))) {
            continue;
          }
          guava = guava != null ? guava : timeGuava(keys, fpp);
          save(subject, keys, fpp, members);
          Map<String, Lookups.Cell> onHeap = Lookups.time("heap", FILE, keys, fpp);
          for (String form : List.of("heap", "opened")) {
            Map<String, Lookups.Cell> cells =
                form.equals("heap") ? onHeap : Lookups.time(form, FILE, keys, fpp);
            for (Lookups.Cell cell : cells.values()) {
              rows.add(
                  new Row(
                      label + ", " + form + ", " + cell.call(),
                      cell,
                      Objects.requireNonNull(onHeap.get(cell.call())),
                      Objects.requireNonNull(guava.get(cell.type() + ", singly"))));
            }
          }
        }
      }
    }
    Files.deleteIfExists(FILE);
    rows.sort(Comparator.comparingDouble(Row::ratio));
    Table table =
        new Table(
            "Filter, keys, rate, form, call",
            "ns",
            "Guava's ns",
            "times its speed",
            "times the heap's ns",
            "rate, %",
            "Guava's rate, %");
    for (Row row : rows) {
      table.row(
          row.label,
          row.ours.nanos(),
          row.guava.nanos(),
          row.ratio(),
          row.ours.nanos() / row.onHeap.nanos(),
          100 * row.ours.rate(),
          100 * row.guava.rate());
    }
  }

  private static List<ByteSlices> members(int keys) {
    List<ByteSlices> batches = new ArrayList<>();
    for (int number = 0; number < keys; number++) {
      if (number % 10_000 == 0) {
        batches.add(new ByteSlices());
      }
      Object key = KeyType.of(number).key(number);
      byte[] bytes = key instanceof Lookups.Pair pair ? pair.key() : key.toString().getBytes(UTF_8);
      batches.get(batches.size() - 1).append(bytes, 0, bytes.length);
    }
    return batches;
  }

  private static void save(Subject subject, int keys, double fpp, List<ByteSlices> members)
      throws IOException {
    FilterSpec spec = subject.resize.apply(Ours.spec(subject.kind, keys, fpp)).withFpp(fpp);
    try (FilterBuilder<?> builder = spec.builder()) {
      if (subject.kind == Kind.BITMAP) {
        builder.add(LongStream.range(0, keys).map(Keys::id).toArray());
      } else {
        Parallel.forEach(members.size(), Parallel.cores(), i -> builder.add(members.get(i)));
      }
      builder.finish().save(FILE);
    }
  }

  /** A funnel takes one type of key, so the filter is read again with each. */
  private static Map<String, Lookups.Cell> timeGuava(int keys, double fpp) throws Exception {
    BloomFilter<Object> filter = BloomFilter.create(KeyType.LONGS.funnel, keys, fpp);
    for (KeyType type : KeyType.values()) {
      BloomFilter<Object> typed = reread(filter, type);
      filter = typed;
      IntStream.range(0, keys)
          .parallel()
          .filter(i -> KeyType.of(i) == type)
          .forEach(i -> typed.put(type.key(i)));
    }
    reread(filter, KeyType.LONGS);
    return Lookups.time("guava", FILE, keys, fpp);
  }

  private static BloomFilter<Object> reread(BloomFilter<Object> filter, KeyType type)
      throws IOException {
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(FILE))) {
      filter.writeTo(out);
    }
    return Lookups.readGuava(FILE, type);
  }
}
