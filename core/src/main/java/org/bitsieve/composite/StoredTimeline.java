package org.bitsieve.composite;

import static org.bitsieve.composite.LocalExpiringFilter.MAX_LATENESS_IN_TTLS;
import static org.bitsieve.composite.LocalExpiringFilter.MAX_TTL_MILLIS;
import static org.bitsieve.composite.LocalExpiringFilter.NAME;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.bitsieve.composite.Slices.Slice;
import org.bitsieve.composite.Timeline.Config;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.bloom.Shape;
import org.bitsieve.internal.container.ContainerWriter;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.filter.Rates;
import org.bitsieve.internal.growing.GrowingTable;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/** The section of a file that holds an expiring filter. */
final class StoredTimeline {
  /** The parameters that follow the slices' ends, if the filter has more than a system clock. */
  private static final int EVENT_PARAMS = 3 + Watermark.ADDS;

  private StoredTimeline() {}

  static Plan plan(long capacity, double fpp, boolean onSystemClock) {
    Rates.budget(capacity, fpp);
    double share = fpp / Timeline.LIVE_SLICES;
    Shape shape = GrowingTable.firstShape(capacity, share, /* fastest= */ false);
    Plan one = LocalScalableBloomFilter.plan(shape, share);
    Section section =
        Section.of(
            NAME,
            List.of(LocalScalableBloomFilter.planned(shape, share)),
            new long[4 + (onSystemClock ? 0 : EVENT_PARAMS)]);
    return new Plan(
        NAME,
        one.capacity(),
        fpp,
        one.expectedFpp(),
        one.bits(),
        ContainerWriter.size(section),
        one.hashes(),
        Timeline.LIVE_SLICES * one.reads());
  }

  static Timeline restore(Section section, KeyHasher hasher, Workspace workspace) {
    int count = section.children().size();
    int at = 3 + count;
    int further = section.params().size() - at;
    section
        .expect(NAME, at + (further == 1 || further == EVENT_PARAMS ? further : 0))
        .check(count >= 1, "number of slices");
    Config config =
        new Config(
            section.param(0, 1, Long.MAX_VALUE),
            section.rate(1),
            section.param(2, 1, MAX_TTL_MILLIS),
            hasher,
            workspace);
    List<Slice> all = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      LocalScalableBloomFilter keys =
          LocalScalableBloomFilter.restore(section.child(i), hasher, workspace);
      all.add(new Slice(time(section, 3 + i) + config.ttl(), keys, false));
    }
    Timeline timeline;
    if (further == EVENT_PARAMS) {
      long[] times = new long[Watermark.ADDS];
      Arrays.setAll(times, i -> time(section, at + 3 + i));
      long lateness = section.param(at + 1, 0, MAX_LATENESS_IN_TTLS * config.ttl());
      timeline =
          new Timeline(
              config, new Slices(all, time(section, at + 2)), lateness, new Watermark(times));
    } else {
      // Only a filter with all its live slices in a row has been running long enough to drop one.
      long first = time(section, 3);
      boolean isSteady =
          count >= Timeline.LIVE_SLICES
              && time(section, 2 + Timeline.LIVE_SLICES) - first < 2 * config.ttl();
      long completeFrom = isSteady ? first - config.slice() + config.ttl() : Watermark.NONE;
      timeline =
          new Timeline(config, new Slices(all, completeFrom), config.slice(), new Watermark());
    }
    timeline.hasOwnTime = further > 0 && section.param(at, further == 1 ? 1 : 0, 1) == 1;
    return timeline;
  }

  private static long time(Section section, int index) {
    return section.param(index, Long.MIN_VALUE / 2, Long.MAX_VALUE / 2);
  }

  /**
   * @param system the clock that the times come from, or null if they are the filter's own
   */
  static Section section(
      Timeline timeline,
      @Nullable SteadyClock system,
      Function<LocalScalableBloomFilter, Section> ofKeys) {
    Config config = timeline.config;
    Slices slices = timeline.slices();
    List<Long> params =
        new ArrayList<>(
            List.of(config.capacity(), Double.doubleToLongBits(config.fpp()), config.ttl()));
    long lag = system == null ? 0 : system.lag();
    slices.all().forEach(slice -> params.add(slice.expiry() - config.ttl() + lag));
    if (system == null || timeline.lateness != config.slice()) {
      params.addAll(List.of(system == null ? 1L : 0L, timeline.lateness, slices.completeFrom()));
      LongStream.of(timeline.watermark.times()).forEach(params::add);
    }
    return new Section(
        NAME, params, Words.NONE, slices.all().stream().map(Slice::keys).map(ofKeys).toList());
  }
}
