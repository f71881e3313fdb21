package org.bitsieve.composite;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.bitsieve.composite.Generations.Config;
import org.bitsieve.composite.Generations.Generation;
import org.bitsieve.composite.Generations.Source;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.hashed.AbstractMutableHashFilter;
import org.bitsieve.internal.hashed.Batch;
import org.bitsieve.internal.sizing.Rates;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.spill.HashSpool;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.ContainerWriter;
import org.bitsieve.store.internal.Outlined;
import org.bitsieve.store.internal.Section;
import org.bitsieve.store.internal.Words;

/** The implementation of {@link ExpiringFilter}: some {@link Generations}, seen by one clock. */
final class LocalExpiringFilter extends AbstractMutableHashFilter
    implements ExpiringFilter, Outlined {
  static final String NAME = "expiring";

  private static final long MAX_TTL_MILLIS = Duration.ofDays(365_000).toMillis();
  private static final long MAX_TIME = Long.MAX_VALUE / 4;

  private final Generations generations;
  private final SteadyClock system;
  private final InstantSource clock;
  private final Source source;

  /** Whether it has the system's clock only because it was given no other. */
  private final boolean byDefault;

  private LocalExpiringFilter(
      Generations generations,
      SteadyClock system,
      InstantSource clock,
      Source source,
      boolean byDefault) {
    super(generations.config.hasher(), generations.config.workspace());
    this.generations = generations;
    this.system = system;
    this.clock = clock;
    this.source = source;
    this.byDefault = byDefault;
  }

  private static LocalExpiringFilter on(
      InstantSource clock, Generations generations, SteadyClock system) {
    boolean isSystem =
        clock.equals(InstantSource.system()) || Clock.systemUTC().getClass().isInstance(clock);
    return new LocalExpiringFilter(
        generations,
        system,
        isSystem ? system : clock,
        isSystem ? Source.SYSTEM : Source.CLOCK,
        false);
  }

  private LocalExpiringFilter byDefault() {
    return new LocalExpiringFilter(generations, system, clock, source, source == Source.SYSTEM);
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
    Config config =
        new Config(
            Rates.capacity(capacity), fpp, ttl.plusNanos(999_999).toMillis(), hasher, workspace);
    Generation first = config.generation(0, capacity, Generations.STEADY, 0);
    LocalExpiringFilter filter =
        on(clock, new Generations(config, List.of(first)), new SteadyClock());
    filter.generations.restart(filter.now());
    return filter.byDefault();
  }

  static Plan plan(long capacity, double fpp) {
    Rates.budget(capacity, fpp);
    double share = fpp / Generations.STEADY;
    Plan one = LocalScalableBloomFilter.plan(capacity, share);
    Section section =
        Section.of(NAME, List.of(LocalScalableBloomFilter.planned(capacity, share)), 0, 0, 0, 0);
    return new Plan(
        NAME,
        one.capacity(),
        fpp,
        one.expectedFpp(),
        one.bits(),
        ContainerWriter.size(section),
        one.hashes(),
        Generations.STEADY * one.reads());
  }

  static LocalExpiringFilter restore(Section section, KeyHasher hasher, Workspace workspace) {
    int count = section.children().size();
    boolean ownClock = section.params().size() == 4 + count;
    section
        .expect(NAME, 3 + count + (ownClock ? 1 : 0))
        .check(count >= 1 && count <= Generations.MAX, "number of generations")
        .check(!ownClock || section.params().get(3 + count) == 1, "clock");
    List<Generation> all = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      long end = section.param(3 + i, Long.MIN_VALUE / 2, Long.MAX_VALUE / 2);
      all.add(
          new Generation(
              end, LocalScalableBloomFilter.restore(section.child(i), hasher, workspace)));
    }
    Config config =
        new Config(
            section.param(0, 1, Long.MAX_VALUE),
            section.rate(1),
            section.param(2, 1, MAX_TTL_MILLIS),
            hasher,
            workspace);
    Generations generations = new Generations(config, all);
    generations.ownTime = ownClock;
    return on(InstantSource.system(), generations, new SteadyClock()).byDefault();
  }

  @Override
  public LocalExpiringFilter copy(InstantSource clock) {
    List<Generation> copies =
        generations.all().stream().map(g -> new Generation(g.end, g.keys.copy())).toList();
    return on(clock, new Generations(generations.config, copies), system);
  }

  @Override
  public LocalExpiringFilter moveTo(InstantSource clock) {
    return on(clock, generations, system);
  }

  @Override
  public LocalExpiringFilter at(Instant time) {
    return new LocalExpiringFilter(
        generations, system, InstantSource.fixed(time), Source.EVENT, false);
  }

  @Override
  public Duration ttl() {
    return Duration.ofMillis(generations.config.ttl());
  }

  @Override
  public Duration slack() {
    return Duration.ofMillis(generations.config.slice());
  }

  private boolean lacksTime() {
    return byDefault && generations.ownTime;
  }

  private long now() {
    if (lacksTime()) {
      // No key has expired by this time.
      return -MAX_TIME;
    }
    try {
      long now = clock.millis();
      if (now >= -MAX_TIME && now <= MAX_TIME) {
        return now;
      }
    } catch (ArithmeticException tooFar) {
      // Refused below.
    }
    throw new IllegalArgumentException("the time " + clock.instant() + " is out of range");
  }

  private long timeOfAdd() {
    if (lacksTime()) {
      throw new IllegalStateException(
          "this expiring filter goes by times of its own; give it its clock with moveTo, or each time with at");
    }
    return now();
  }

  @Override
  public boolean mightContainHash(long hash) {
    return generations.contains(now(), null, hash);
  }

  @Override
  protected void lookUp(Batch batch) {
    generations.contains(now(), null, batch);
  }

  @Override
  public boolean addHash(long hash) {
    return generations.add(timeOfAdd(), source, hash, /* renew= */ true);
  }

  @Override
  public boolean addHashIfAbsent(long hash) {
    return generations.add(timeOfAdd(), source, hash, /* renew= */ false);
  }

  @Override
  public boolean addIfAbsent(long key) {
    return addHashIfAbsent(hasher().hash(key));
  }

  @Override
  public boolean addIfAbsent(byte[] key) {
    return addHashIfAbsent(hasher().hash(key, 0, key.length));
  }

  @Override
  public boolean addIfAbsent(CharSequence key) {
    return addHashIfAbsent(hasher().hash(key));
  }

  @Override
  public boolean addIfAbsent(UUID key) {
    return addHashIfAbsent(hasher().hash(key));
  }

  @Override
  protected int insert(Batch batch) {
    return generations.add(timeOfAdd(), source, batch);
  }

  /**
   * Keys that waited to be added in order could fall into two generations, filling each unevenly.
   */
  @Override
  protected long maxKeysForSortedInsert() {
    return 0;
  }

  @Override
  protected int regionRotation() {
    return LocalScalableBloomFilter.SWAP_HALVES;
  }

  /** For the same reason all go into the first generation, which starts when they are in. */
  @Override
  public void fill(HashSpool hashes) throws IOException {
    LocalScalableBloomFilter first = generations.all().get(0).keys;
    first.fill(hashes);
    generations.restart(now());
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
    long now = now();
    List<Health> alive =
        generations.all().stream()
            .filter(g -> generations.isAlive(g, now))
            .map(g -> g.keys.health())
            .toList();
    return new Health(
        alive.stream().mapToLong(Health::keys).sum(),
        Math.max(generations.config.capacity(), alive.stream().mapToLong(Health::capacity).sum()),
        ContainerWriter.size(outline()),
        generations.config.fpp(),
        alive.stream().mapToDouble(Health::currentFpp).sum());
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    ContainerWriter.write(hasher(), section(LocalScalableBloomFilter::section), out);
  }

  @Override
  public Section outline() {
    return section(LocalScalableBloomFilter::outline);
  }

  private Section section(Function<LocalScalableBloomFilter, Section> ofKeys) {
    Config config = generations.config;
    List<Generation> all = generations.all();
    List<Long> params =
        new ArrayList<>(
            List.of(config.capacity(), Double.doubleToLongBits(config.fpp()), config.ttl()));
    long lag = source == Source.SYSTEM && !lacksTime() ? system.lag() : 0;
    all.forEach(generation -> params.add(generation.end + lag));
    if (source != Source.SYSTEM || lacksTime()) {
      params.add(1L);
    }
    return new Section(
        NAME, params, Words.NONE, all.stream().map(g -> ofKeys.apply(g.keys)).toList());
  }
}
