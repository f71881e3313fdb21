package org.bitsieve.internal.bloom;

import org.bitsieve.filter.Health;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.container.ContainerWriter;
import org.bitsieve.internal.container.Content;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.filter.Mismatch;
import org.bitsieve.internal.filter.Rates;

/**
 * All that is fixed about a Bloom table. Files store it, so they do not depend on the sizing rules.
 *
 * @param limit the most bits that may be set
 */
public record Shape(Layout layout, long capacity, double fpp, long limit) {
  public static final String BLOCKED = "bloom";
  public static final String CLASSIC = "classic";

  public static final String COUNTING = "counting";

  private static final int SET_BITS = 3;

  /** Returns the rate at a number of keys, without the hash's floor. */
  public double rate(double keys) {
    return RateModel.rate(layout, keys);
  }

  /** Returns the number of keys that is expected to set this many bits. */
  public double keys(long setBits) {
    return RateModel.keys(layout, Math.min(setBits, limit));
  }

  public Plan plan() {
    return plan(plannedSection(), fpp);
  }

  /**
   * Returns the plan of a filter whose file holds {@code root}, of which this is the only table.
   */
  public Plan plan(Section root, double wholeFpp) {
    double keys = (double) capacity;
    return new Plan(
        root.type(),
        capacity,
        wholeFpp,
        rate(keys) + Rates.floor(keys),
        layout.bits(),
        ContainerWriter.size(root),
        layout.hashes(),
        layout instanceof ClassicLayout
            ? layout.hashes()
            : Math.max(1, layout.hashes() / Layout.LINE_WORDS));
  }

  public Section plannedSection() {
    return section(Content.planned(layout.words()), 0);
  }

  /**
   * Returns the health of a filter whose file holds {@code root}, of which this is the only table.
   */
  public Health health(double keys, Section root) {
    return new Health(
        Math.round(keys),
        capacity,
        ContainerWriter.size(root),
        fpp,
        rate(keys) + Rates.floor(keys));
  }

  /** Refuses to merge with another shape. */
  public void checkSame(Shape other) {
    Mismatch.check("capacity", capacity, other.capacity);
    Mismatch.check("rate", fpp, other.fpp);
    Mismatch.check("layout", layout, other.layout);
  }

  public Section section(Content words, long setBits) {
    return section(layout instanceof ClassicLayout ? CLASSIC : BLOCKED, words, setBits);
  }

  Section section(String type, Content words, long setBits) {
    long rate = Double.doubleToLongBits(fpp);
    if (layout instanceof ClassicLayout) {
      return Section.of(type, words, capacity, rate, limit, setBits, layout.hashes());
    }
    if (layout instanceof LineLayout line) {
      return Section.of(
          type, words, capacity, rate, limit, setBits, line.slices(), line.sliceLines());
    }
    return Section.of(type, words, capacity, rate, limit, setBits, 0, 1);
  }

  /** Reads the shape from a section that must be of the given type. */
  public static Shape of(Section section, String type) {
    int spread = type.equals(COUNTING) ? Counters.SPREAD : 1;
    long words = section.content().length() / spread;
    section.check(words > 0 && words <= Layout.MAX_WORDS, "length");
    Layout layout;
    if (type.equals(CLASSIC)) {
      int hashes = (int) section.expect(type, 5).param(4, 1, ClassicLayout.MAX_HASHES);
      layout = new ClassicLayout(words, hashes);
    } else {
      int slices = (int) section.expect(type, 6).param(4, 0, LineLayout.MAX_SLICES);
      int sliceLines =
          (int) section.param(5, 1, slices <= 1 ? 1 : LineLayout.MAX_WINDOW_LINES / slices);
      long lines = words / Layout.LINE_WORDS;
      layout =
          slices == 0
              ? new PairLayout(lines)
              : new LineLayout(lines / slices / sliceLines, slices, sliceLines);
    }
    section.check(layout.words() * spread == section.content().length(), "length");
    long limit = section.param(2, 0, layout.bits() - 1);
    return new Shape(layout, section.param(0, 1, 1L << 56), section.rate(1), limit);
  }

  long setBits(Section section) {
    return section.param(SET_BITS, 0, limit);
  }
}
