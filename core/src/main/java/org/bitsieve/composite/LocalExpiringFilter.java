package org.bitsieve.composite;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.StampedLock;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.hashed.AbstractMutableHashFilter;
import org.bitsieve.internal.hashed.Batch;
import org.bitsieve.internal.sizing.Rates;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.ContainerWriter;
import org.bitsieve.store.internal.MeteredWorkspace;
import org.bitsieve.store.internal.Section;
import org.bitsieve.store.internal.Words;

/** The implementation of {@link ExpiringFilter}. */
final class LocalExpiringFilter extends AbstractMutableHashFilter implements ExpiringFilter {
  /*
   * Keys go into a generation, a scalable filter that takes adds for a quarter of the time to live
   * and is dropped a full one after that. At most five are alive, each with a fifth of the rate.
   *
   * Writers share a lock that starting a generation takes alone. Otherwise two of them could put one
   * key into two generations, and both be told it was new.
   */
  static final String NAME = "expiring";
  private static final int SLICES = 4;
  private static final long MAX_TTL_MILLIS = Duration.ofDays(365_000).toMillis();

  /** It takes adds until {@code end}, in milliseconds since 1970. */
  private record Generation(long end, LocalScalableBloomFilter keys) {}

  private final StampedLock generationLock = new StampedLock();
  private final long capacity;
  private final double fpp;
  private final long ttl;
  private final InstantSource clock;

  /** Oldest first, and never empty. */
  private volatile List<Generation> generations;

  private LocalExpiringFilter(
      List<Generation> generations,
      long capacity,
      double fpp,
      long ttl,
      InstantSource clock,
      KeyHasher hasher,
      Workspace workspace) {
    super(hasher, workspace);
    this.generations = generations;
    this.capacity = capacity;
    this.fpp = fpp;
    this.ttl = ttl;
    this.clock = clock;
  }

  static LocalExpiringFilter create(
      long capacity,
      double fpp,
      Duration ttl,
      InstantSource clock,
      KeyHasher hasher,
      Workspace workspace) {
    Rates.budget(capacity, fpp);
    if (ttl.compareTo(Duration.ofMillis(1)) < 0
        || ttl.compareTo(Duration.ofMillis(MAX_TTL_MILLIS)) > 0) {
      throw new IllegalArgumentException(
          "the time to live must be from 1 ms to 1,000 years, not " + ttl);
    }
    LocalExpiringFilter filter =
        new LocalExpiringFilter(
            List.of(), capacity, fpp, ttl.plusNanos(999_999).toMillis(), clock, hasher, workspace);
    filter.generations = List.of(filter.generation(clock.millis(), capacity, workspace));
    return filter;
  }

  static Plan plan(long capacity, double fpp) {
    Rates.budget(capacity, fpp);
    double share = fpp / (SLICES + 1);
    Plan one = LocalScalableBloomFilter.plan(capacity, share);
    Section section =
        Section.of(NAME, List.of(LocalScalableBloomFilter.planned(capacity, share)), 0, 0, 0, 0);
    return new Plan(
        NAME,
        capacity,
        fpp,
        one.expectedFpp(),
        one.bits(),
        ContainerWriter.size(section),
        one.hashes(),
        (SLICES + 1) * one.reads());
  }

  static LocalExpiringFilter restore(Section section, KeyHasher hasher, Workspace workspace) {
    int count = section.children().size();
    section
        .expect(NAME, 3 + count)
        .check(count >= 1 && count <= SLICES + 1, "number of generations");
    List<Generation> generations = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      long end = section.param(3 + i, Long.MIN_VALUE / 2, Long.MAX_VALUE / 2);
      generations.add(
          new Generation(
              end, LocalScalableBloomFilter.restore(section.child(i), hasher, workspace)));
    }
    return new LocalExpiringFilter(
        generations,
        section.param(0, 1, Long.MAX_VALUE),
        section.rate(1),
        section.param(2, 1, MAX_TTL_MILLIS),
        InstantSource.system(),
        hasher,
        workspace);
  }

  @Override
  public LocalExpiringFilter copy(InstantSource clock) {
    List<Generation> copies =
        generations.stream().map(g -> new Generation(g.end, g.keys.copy())).toList();
    return new LocalExpiringFilter(copies, capacity, fpp, ttl, clock, hasher(), workspace());
  }

  @Override
  public LocalExpiringFilter moveTo(InstantSource clock) {
    return new LocalExpiringFilter(generations, capacity, fpp, ttl, clock, hasher(), workspace());
  }

  @Override
  public Duration ttl() {
    return Duration.ofMillis(ttl);
  }

  @Override
  public Duration slack() {
    return Duration.ofMillis(slice());
  }

  private long slice() {
    return (ttl + SLICES - 1) / SLICES;
  }

  private Generation generation(long now, long keys, Workspace workspace) {
    return new Generation(
        now + slice(),
        LocalScalableBloomFilter.create(keys, fpp / (SLICES + 1), 2, hasher(), workspace));
  }

  private boolean isAlive(Generation generation, long now) {
    return now < generation.end + ttl;
  }

  @Override
  public boolean mightContainHash(long hash) {
    List<Generation> all = generations;
    return anyContains(all, all.size(), clock.millis(), hash);
  }

  private boolean anyContains(List<Generation> all, int count, long now, long hash) {
    for (int i = count - 1; i >= 0 && isAlive(all.get(i), now); i--) {
      if (all.get(i).keys.mightContainHash(hash)) {
        return true;
      }
    }
    return false;
  }

  @Override
  protected void lookUp(Batch batch) {
    List<Generation> all = generations;
    anyContains(all, all.size(), clock.millis(), batch);
  }

  private void anyContains(List<Generation> all, int count, long now, Batch batch) {
    Arrays.fill(batch.answers, false);
    for (int i = count - 1; i >= 0 && isAlive(all.get(i), now); i--) {
      all.get(i).keys.lookUp(batch.select(false));
      batch.takeSelectedAnswers();
    }
  }

  @Override
  public boolean addHash(long hash) {
    long now = clock.millis();
    long stamp = enter(now);
    try {
      List<Generation> all = generations;
      return newest(all).keys.addHash(hash) && !anyContains(all, all.size() - 1, now, hash);
    } finally {
      generationLock.unlockRead(stamp);
    }
  }

  @Override
  protected int insert(Batch batch) {
    long now = clock.millis();
    long stamp = enter(now);
    try {
      List<Generation> all = generations;
      int taken = newest(all).keys.insert(batch);
      Batch fresh = batch.select(true);
      anyContains(all, all.size() - 1, now, fresh);
      for (int i = 0; i < fresh.count; i++) {
        fresh.answers[i] = !fresh.answers[i];
      }
      batch.takeSelectedAnswers();
      return taken;
    } finally {
      generationLock.unlockRead(stamp);
    }
  }

  private static Generation newest(List<Generation> all) {
    return all.get(all.size() - 1);
  }

  /** Starts a generation if one is due, and takes the writers' lock. */
  private long enter(long now) {
    if (now >= newest(generations).end) {
      long stamp = generationLock.writeLock();
      try {
        if (now >= newest(generations).end) {
          startGeneration(now);
        }
      } finally {
        generationLock.unlockWrite(stamp);
      }
    }
    return generationLock.readLock();
  }

  private void startGeneration(long now) {
    long lately = newest(generations).keys.health().keys();
    List<Generation> alive = new ArrayList<>(generations);
    alive.removeIf(generation -> !isAlive(generation, now));
    // Expired generations are dropped first, to free their memory. The list is never empty.
    MeteredWorkspace.report(workspace(), bytes(alive) - bytes(generations));
    generations =
        alive.isEmpty() ? List.of(generation(now - slice(), 1, workspace())) : List.copyOf(alive);
    long keys = Math.max(1 + capacity / SLICES, lately + lately / 8);
    alive.add(generation(now, keys, workspace().without(bytes(alive))));
    generations = alive;
  }

  private static long bytes(List<Generation> some) {
    return some.stream().mapToLong(generation -> generation.keys.health().bytes()).sum();
  }

  /**
   * Keys that waited to be added in order could fall into two generations, filling each unevenly.
   */
  @Override
  protected long maxKeysForSortedInsert() {
    return 0;
  }

  @Override
  public String kind() {
    return NAME;
  }

  @Override
  public boolean grows() {
    return true;
  }

  /**
   * A key that was renewed is counted once for each quarter of the time to live it was added in.
   */
  @Override
  public Health health() {
    long now = clock.millis();
    List<Health> alive =
        generations.stream().filter(g -> isAlive(g, now)).map(g -> g.keys.health()).toList();
    return new Health(
        alive.stream().mapToLong(Health::keys).sum(),
        Math.max(capacity, alive.stream().mapToLong(Health::capacity).sum()),
        ContainerWriter.size(section()),
        fpp,
        alive.stream().mapToDouble(Health::currentFpp).sum());
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    ContainerWriter.write(hasher(), section(), out);
  }

  private Section section() {
    List<Generation> all = generations;
    List<Long> params = new ArrayList<>(List.of(capacity, Double.doubleToLongBits(fpp), ttl));
    all.forEach(generation -> params.add(generation.end));
    return new Section(NAME, params, Words.NONE, all.stream().map(g -> g.keys.section()).toList());
  }
}
