package org.bitsieve.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.bitsieve.Bitsieve;
import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.MutableFilter;

/** A Bitsieve filter, through its public interfaces. Options: {@code single}, {@code mapped}. */
final class Ours implements Contender {
  private final boolean single;
  private final boolean mapped;
  private Filter filter;

  Ours(String name, int keys, double fpp) throws IOException {
    single = name.contains("-single");
    mapped = name.contains("-mapped");
    Kind kind = Kind.named(name.split("-", -1)[0]).orElseThrow();
    try (FilterBuilder empty = FilterSpec.of(kind).withKeys(keys).withFpp(fpp).builder()) {
      filter = empty.finish();
    }
  }

  @Override
  public void add(long[] keys, boolean[] answers) {
    MutableFilter target = (MutableFilter) filter;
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
  public long bits() {
    return 8 * filter.health().bytes();
  }

  @Override
  public void seal() throws IOException {
    if (mapped) {
      Path file = Files.createTempFile(Bench.DIR, "mapped", ".sieve");
      filter.save(file);
      filter = Bitsieve.open(file);
      Files.delete(file);
    }
  }
}
