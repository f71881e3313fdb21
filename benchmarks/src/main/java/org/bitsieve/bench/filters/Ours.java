package org.bitsieve.bench.filters;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.bitsieve.Bitsieve;
import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.MutableFilter;

/**
 * A Bitsieve filter, through its public interfaces. Options: {@code single}, {@code thousands}
 * (queries in batches of 1,000), {@code mapped}, {@code grown} (from 1,000 keys), {@code mixed}
 * (after {@link OtherKinds}).
 */
final class Ours implements Contender {
  private final boolean single;
  private final boolean thousands;
  private final boolean mapped;
  private final FilterSpec spec;

  /** The keys of an immutable kind, which is built when it is sealed. */
  private final List<long[]> collected = new CopyOnWriteArrayList<>();

  private Filter filter;

  Ours(String name, int keys, double fpp) throws IOException {
    single = name.contains("-single");
    thousands = name.contains("-thousands");
    mapped = name.contains("-mapped");
    Kind kind = Kind.named(name.split("-", -1)[0]).orElseThrow();
    spec = spec(kind, name.contains("-grown") ? 1000 : keys, fpp);
    filter = build();
  }

  static FilterSpec spec(Kind kind, long keys, double fpp) {
    FilterSpec spec = FilterSpec.of(kind).withKeys(keys).withFpp(fpp);
    return kind.has(Kind.Option.TTL) ? spec.withTtl(Duration.ofDays(1)) : spec;
  }

  private Filter build() throws IOException {
    try (FilterBuilder<?> builder = spec.builder()) {
      for (long[] keys : collected) {
        builder.add(keys);
      }
      return builder.finish();
    }
  }

  @Override
  public void add(long[] keys, boolean[] answers) {
    if (!(filter instanceof MutableFilter target)) {
      collected.add(keys);
      return;
    }
    if (!single) {
      target.add(keys, answers);
      return;
    }
    for (int i = 0; i < keys.length; i++) {
      answers[i] = target.add(keys[i]);
    }
  }

  @Override
  public void query(long[] keys, boolean[] answers) {
    Filter source = filter;
    if (thousands) {
      long[] some = new long[1000];
      boolean[] theirs = new boolean[some.length];
      for (int from = 0; from < keys.length; from += some.length) {
        System.arraycopy(keys, from, some, 0, some.length);
        source.mightContain(some, theirs);
        System.arraycopy(theirs, 0, answers, from, some.length);
      }
      return;
    }
    if (!single) {
      source.mightContain(keys, answers);
      return;
    }
    for (int i = 0; i < keys.length; i++) {
      answers[i] = source.mightContain(keys[i]);
    }
  }

  @Override
  public void add(String[] keys, boolean[] answers) {
    MutableFilter target = (MutableFilter) filter;
    if (!single) {
      target.add(Arrays.asList(keys), answers);
      return;
    }
    for (int i = 0; i < keys.length; i++) {
      answers[i] = target.add(keys[i]);
    }
  }

  @Override
  public void query(String[] keys, boolean[] answers) {
    Filter source = filter;
    if (!single) {
      source.mightContain(Arrays.asList(keys), answers);
      return;
    }
    for (int i = 0; i < keys.length; i++) {
      answers[i] = source.mightContain(keys[i]);
    }
  }

  @Override
  public void use(UUID[] keys, boolean adds, boolean[] answers) {
    MutableFilter target = (MutableFilter) filter;
    for (int i = 0; adds && i < keys.length; i++) {
      answers[i] = target.add(keys[i]);
    }
    for (int i = 0; !adds && i < keys.length; i++) {
      answers[i] = target.mightContain(keys[i]);
    }
  }

  @Override
  public long bits() {
    return 8 * filter.health().bytes();
  }

  @Override
  public void seal() throws IOException {
    filter = collected.isEmpty() ? filter : build();
    if (mapped) {
      Path file = Files.createTempFile(Harness.DIR, "mapped", ".sieve");
      filter.save(file);
      filter = Bitsieve.open(file);
      Files.delete(file);
    }
  }
}
