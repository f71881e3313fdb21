package org.bitsieve.composite;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.bitsieve.composite.Slices.Slice;
import org.bitsieve.composite.Timeline.Config;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.container.ContainerWriter;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.disk.HashSpool;
import org.bitsieve.internal.filter.AbstractMutableHashFilter;
import org.bitsieve.internal.filter.Batch;
import org.bitsieve.internal.filter.Rates;
import org.bitsieve.internal.filter.TrustedClock;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/** The implementation of {@link ExpiringFilter}: a {@link Timeline}, seen by one clock. */
final class LocalExpiringFilter extends AbstractMutableHashFilter
    implements ExpiringFilter, Timeline.Time {
  static final String NAME = "expiring";
  static final long MAX_TTL_MILLIS = Duration.ofDays(365_000).toMillis();
  static final int MAX_LATENESS_IN_TTLS = 1000;
  private static final long MAX_TIME = Long.MAX_VALUE / 4;

  /** Where a view's time comes from. */
  private enum Source {
    /** The system's clock, only because the filter was given no other. */
    DEFAULT,
    TRUSTED,
    CLOCK,
    EVENT
  }

  private final Timeline timeline;
  private final SteadyClock system;
  private final InstantSource clock;
  private final Source source;

  private LocalExpiringFilter(
      Timeline timeline, SteadyClock system, InstantSource clock, Source source) {
    super(timeline.config.hasher(), timeline.config.workspace());
    this.timeline = timeline;
    this.system = system;
    this.clock = isSystem(clock) ? system : clock;
    this.source = source;
  }

  private static boolean isSystem(InstantSource clock) {
    return clock.equals(InstantSource.system()) || Clock.systemUTC().getClass().isInstance(clock);
  }

  private static Source sourceOf(InstantSource clock) {
    return isSystem(clock) || clock instanceof TrustedClock ? Source.TRUSTED : Source.CLOCK;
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
    Config config = new Config(Rates.capacity(capacity), fpp, millis(ttl), hasher, workspace);
    LocalScalableBloomFilter keys = config.table(capacity, fpp / Timeline.LIVE_SLICES, 0);
    Slices first = new Slices(List.of(new Slice(0, keys, false)), Watermark.NONE);
    Timeline timeline = new Timeline(config, first, config.slice(), new Watermark());
    LocalExpiringFilter filter =
        new LocalExpiringFilter(
            timeline, new SteadyClock(), clock, isSystem(clock) ? Source.DEFAULT : sourceOf(clock));
    timeline.restart(filter.now());
    return filter;
  }

  private static long millis(Duration duration) {
    return duration.plusNanos(999_999).toMillis();
  }

  static Plan plan(long capacity, double fpp, InstantSource clock) {
    return StoredTimeline.plan(capacity, fpp, sourceOf(clock) == Source.TRUSTED);
  }

  static LocalExpiringFilter restore(Section section, KeyHasher hasher, Workspace workspace) {
    Timeline timeline = StoredTimeline.restore(section, hasher, workspace);
    return new LocalExpiringFilter(
        timeline, new SteadyClock(), InstantSource.system(), Source.DEFAULT);
  }

  @Override
  public LocalExpiringFilter copy(InstantSource clock) {
    return new LocalExpiringFilter(timeline.copy(), system, clock, sourceOf(clock));
  }

  @Override
  public LocalExpiringFilter moveTo(InstantSource clock) {
    return new LocalExpiringFilter(timeline, system, clock, sourceOf(clock));
  }

  @Override
  public LocalExpiringFilter at(Instant time) {
    return new LocalExpiringFilter(timeline, system, InstantSource.fixed(time), Source.EVENT);
  }

  @Override
  public LocalExpiringFilter withLateness(Duration lateness) {
    if (lateness.isNegative() || lateness.compareTo(ttl().multipliedBy(MAX_LATENESS_IN_TTLS)) > 0) {
      throw new IllegalArgumentException(
          "the lateness must be from 0 to 1,000 times the time to live, not " + lateness);
    }
    timeline.lateness = millis(lateness);
    return this;
  }

  @Override
  public Duration lateness() {
    return Duration.ofMillis(timeline.lateness);
  }

  @Override
  public Duration ttl() {
    return Duration.ofMillis(timeline.config.ttl());
  }

  @Override
  public Duration slack() {
    return Duration.ofMillis(timeline.config.slice());
  }

  private boolean lacksTime() {
    return source == Source.DEFAULT && timeline.hasOwnTime;
  }

  @Override
  public boolean isTrusted() {
    return source == Source.DEFAULT || source == Source.TRUSTED;
  }

  @Override
  public long now() {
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

  private Timeline forAdding() {
    if (lacksTime()) {
      throw new IllegalStateException(
          "this expiring filter goes by times of its own; give it its clock with moveTo, or each time with at");
    } else if (source == Source.EVENT && !timeline.hasOwnTime) {
      timeline.hasOwnTime = true;
    }
    return timeline;
  }

  @Override
  public boolean mightContain(long key) {
    return mightContainHash(hasher().hash(key));
  }

  @Override
  public boolean mightContainHash(long hash) {
    // In this order, a running clock is never behind a slice that was dropped.
    Slices slices = timeline.slices();
    if (clock instanceof SteadyClock steady
        && steady.recentMillis() + SteadyClock.RECENT_MILLIS < slices.firstExpiry()) {
      return slices.contains(hash);
    }
    long now = now();
    boolean found = slices.contains(now, null, hash);
    if (!isTrusted() && !found) {
      slices.checkComplete(now);
    }
    return found;
  }

  @Override
  protected void lookUp(Batch batch) {
    Slices slices = timeline.slices();
    long now = now();
    slices.contains(now, null, batch);
    if (!isTrusted() && now < slices.completeFrom() && batch.select(false).count > 0) {
      slices.checkComplete(now);
    }
  }

  @Override
  public boolean addHash(long hash) {
    return forAdding().add(this, hash, /* renew= */ true);
  }

  @Override
  public boolean addHashIfAbsent(long hash) {
    return forAdding().add(this, hash, /* renew= */ false);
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
    return forAdding().add(this, batch);
  }

  /** Keys that waited to be added in order could fall into two slices, filling each unevenly. */
  @Override
  protected long maxKeysForSortedInsert() {
    return 0;
  }

  @Override
  protected int regionRotation() {
    return LocalScalableBloomFilter.SWAP_HALVES;
  }

  /** For the same reason all go into the first slice, which starts when they are in. */
  @Override
  public void fill(HashSpool hashes) throws IOException {
    timeline.slices().all().get(0).keys().fill(hashes);
    timeline.restart(now());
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
  protected Health tableHealth() {
    long now = now();
    List<Health> alive =
        timeline.slices().all().stream()
            .filter(slice -> now < slice.expiry())
            .map(slice -> slice.keys().tableHealth())
            .toList();
    return new Health(
        alive.stream().mapToLong(Health::keys).sum(),
        Math.max(timeline.config.capacity(), alive.stream().mapToLong(Health::capacity).sum()),
        ContainerWriter.size(outline()),
        timeline.config.fpp(),
        alive.stream().mapToDouble(Health::currentFpp).sum());
  }

  @Override
  protected Section section() {
    return section(LocalScalableBloomFilter::section);
  }

  @Override
  public Section outline() {
    return section(LocalScalableBloomFilter::outline);
  }

  private Section section(Function<LocalScalableBloomFilter, Section> ofKeys) {
    boolean onSystemClock = isTrusted() && !lacksTime();
    return StoredTimeline.section(timeline, onSystemClock ? system : null, ofKeys);
  }
}
