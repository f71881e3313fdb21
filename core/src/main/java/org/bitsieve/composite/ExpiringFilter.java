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
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.filter.Plan;
import org.bitsieve.filter.internal.Batch;
import org.bitsieve.filter.internal.Rates;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.ContainerWriter;
import org.bitsieve.store.internal.Section;
import org.bitsieve.store.internal.Words;

/**
 * A filter that forgets: a key is present for at least its time to live after it was last added,
 * and gone a quarter of that time later. It grows with the keys that arrive.
 *
 * <p>Ages follow the clock, so they survive a save. A clock that steps back expires nothing early;
 * keys then stay longer.
 *
 * <p>Thread-safe, with the promises of {@link org.bitsieve.bloom.BloomFilter}. An add renews a key
 * even when it returns false.
 */
public final class ExpiringFilter extends MutableHashFilter {
  /*
   * Keys go into a generation, a scalable filter that takes adds for a quarter of the time to live
   * and is dropped a full one after that. At most five are alive, each with a fifth of the rate.
   *
   * Writers share a lock that starting a generation takes alone. Otherwise two of them could put one
   * key into two generations, and both be told it was new.
   */
  private static final String KIND = "expiring";
  private static final int SLICES = 4;
  private static final long MAX_TTL_MILLIS = Duration.ofDays(365_000).toMillis();

  /** It takes adds until {@code end}, in milliseconds since 1970. */
  private record Generation(long end, ScalableBloomFilter keys) {}

  private final StampedLock turnover = new StampedLock();
  private final long capacity;
  private final double fpp;
  private final long ttl;
  private final InstantSource clock;

  /** Oldest first, and never empty. */
  private volatile List<Generation> generations;

  private ExpiringFilter(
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

  /**
   * Creates an empty filter on the system's clock.
   *
   * @param capacity the distinct keys expected within one time to live
   * @param ttl from 1 millisecond to 1,000 years
   */
  public static ExpiringFilter create(long capacity, double fpp, Duration ttl) {
    return create(
        capacity, fpp, ttl, InstantSource.system(), KeyHasher.DEFAULT, Workspace.defaults());
  }

  /** Creates an empty filter on this clock, with these key options, in this workspace. */
  public static ExpiringFilter create(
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
    ExpiringFilter filter =
        new ExpiringFilter(
            List.of(), capacity, fpp, ttl.plusNanos(999_999).toMillis(), clock, hasher, workspace);
    filter.generations = List.of(filter.generation(clock.millis(), capacity, workspace));
    return filter;
  }

  /**
   * Returns the size and rate of a filter that got all its keys at once. A steady stream takes
   * about 1.5 times that size, and keys that are all renewed all the time take up to 6 times.
   */
  public static Plan plan(long capacity, double fpp) {
    Rates.budget(capacity, fpp);
    double share = fpp / (SLICES + 1);
    Plan one = ScalableBloomFilter.plan(capacity, share);
    Section section =
        Section.of(KIND, List.of(ScalableBloomFilter.planned(capacity, share)), 0, 0, 0, 0);
    return new Plan(
        KIND,
        capacity,
        fpp,
        one.expectedFpp(),
        one.bits(),
        ContainerWriter.size(section),
        one.hashes(),
        (SLICES + 1) * one.reads());
  }

  /**
   * For {@link org.bitsieve.Bitsieve} alone: reads the filter from its section of a file.
   *
   * @hidden
   */
  public static ExpiringFilter restore(Section section, KeyHasher hasher, Workspace workspace) {
    int count = section.children().size();
    section
        .expect(KIND, 3 + count)
        .check(count >= 1 && count <= SLICES + 1, "number of generations");
    List<Generation> generations = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      long end = section.param(3 + i, Long.MIN_VALUE / 2, Long.MAX_VALUE / 2);
      generations.add(
          new Generation(end, ScalableBloomFilter.restore(section.child(i), hasher, workspace)));
    }
    return new ExpiringFilter(
        generations,
        section.param(0, 1, Long.MAX_VALUE),
        section.rate(1),
        section.param(2, 1, MAX_TTL_MILLIS),
        InstantSource.system(),
        hasher,
        workspace);
  }

  /** Returns an independent filter with the same keys and ages, on another clock. */
  public ExpiringFilter copy(InstantSource clock) {
    List<Generation> copies =
        generations.stream().map(g -> new Generation(g.end, g.keys.copy())).toList();
    return new ExpiringFilter(copies, capacity, fpp, ttl, clock, hasher(), workspace());
  }

  /** Returns a filter on another clock that takes over this one's keys. Use only that from now. */
  public ExpiringFilter moveTo(InstantSource clock) {
    return new ExpiringFilter(generations, capacity, fpp, ttl, clock, hasher(), workspace());
  }

  /** Returns how long a key surely stays. */
  public Duration ttl() {
    return Duration.ofMillis(ttl);
  }

  /** Returns how much longer than that it may stay. */
  public Duration slack() {
    return Duration.ofMillis(slice());
  }

  private long slice() {
    return (ttl + SLICES - 1) / SLICES;
  }

  private Generation generation(long now, long keys, Workspace room) {
    return new Generation(
        now + slice(), ScalableBloomFilter.create(keys, fpp / (SLICES + 1), 2, hasher(), room));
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
      turnover.unlockRead(stamp);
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
      turnover.unlockRead(stamp);
    }
  }

  private static Generation newest(List<Generation> all) {
    return all.get(all.size() - 1);
  }

  /** Starts a generation if one is due, and takes the writers' lock. */
  private long enter(long now) {
    if (now >= newest(generations).end) {
      long stamp = turnover.writeLock();
      try {
        if (now >= newest(generations).end) {
          turnOver(now);
        }
      } finally {
        turnover.unlockWrite(stamp);
      }
    }
    return turnover.readLock();
  }

  private void turnOver(long now) {
    long lately = newest(generations).keys.health().keys();
    List<Generation> alive = new ArrayList<>(generations);
    alive.removeIf(generation -> !isAlive(generation, now));
    // The dead go first, so that their room is there for the new one. A list is never empty.
    workspace().gate().accept(bytes(alive) - bytes(generations));
    generations =
        alive.isEmpty() ? List.of(generation(now - slice(), 1, workspace())) : List.copyOf(alive);
    long room = workspace().memory() - bytes(alive);
    long keys = Math.max(1 + capacity / SLICES, lately + lately / 8);
    alive.add(generation(now, keys, workspace().withMemory(room)));
    generations = alive;
  }

  private static long bytes(List<Generation> some) {
    return some.stream().mapToLong(generation -> generation.keys.health().bytes()).sum();
  }

  /**
   * Keys that waited to be added in order could fall into two generations, filling each unevenly.
   */
  @Override
  protected long roomInOrder() {
    return 0;
  }

  @Override
  public String kind() {
    return KIND;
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
    return new Section(KIND, params, Words.NONE, all.stream().map(g -> g.keys.section()).toList());
  }
}
