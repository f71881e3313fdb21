package org.bitsieve.internal.bloom;

import static java.lang.StrictMath.log;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import org.bitsieve.internal.filter.Rates;

/** Finds the smallest layout that holds a rate even when its set bits are at their limit. */
public final class Sizing {
  private static final double LN_2 = log(2);

  /** The most that speed may cost, as a multiple of the classic size. */
  private static final double SPEED_ALLOWANCE = 1.115;

  /** Below this, margins outweigh what the layouts differ by, so they are compared at this size. */
  private static final long COMPARED_KEYS = 100_000;

  /** Keeps a large filter's rate below its ceiling by more than the models can be wrong. */
  private static final double HEADROOM = 0.99;

  private static final int MAX_REMEMBERED = 1 << 14;

  /** A search takes up to a millisecond, and programs make many filters of the same size. */
  private static final Map<List<Number>, Shape> REMEMBERED = new ConcurrentHashMap<>();

  private Sizing() {}

  /** The fastest blocked layout within the allowance, or else the smallest. */
  public static Shape fastest(long capacity, double fpp) {
    return remembered(
        0, capacity, fpp, keys -> blocked(keys, fpp, Rates.budget(keys, fpp), SPEED_ALLOWANCE));
  }

  /**
   * The smallest blocked layout, for one table of a filter that has allowed for hash collisions.
   */
  public static Shape part(long capacity, double rate) {
    return remembered(1, capacity, rate, keys -> blocked(keys, rate, rate, 0));
  }

  /** As {@link #part}, but the fastest within the allowance. */
  public static Shape fastestPart(long capacity, double rate) {
    return remembered(3, capacity, rate, keys -> blocked(keys, rate, rate, SPEED_ALLOWANCE));
  }

  public static Shape classic(long capacity, double fpp) {
    return remembered(2, capacity, fpp, keys -> smallestClassic(keys, fpp));
  }

  /** Each kind of search has a number of its own. */
  private static Shape remembered(int kind, long capacity, double fpp, LongFunction<Shape> search) {
    List<Number> request = List.of(kind, capacity, fpp);
    Shape shape = REMEMBERED.get(request);
    if (shape == null) {
      shape = search.apply(Rates.capacity(capacity));
      if (REMEMBERED.size() >= MAX_REMEMBERED) {
        REMEMBERED.clear();
      }
      REMEMBERED.put(request, shape);
    }
    return shape;
  }

  private static Shape smallestClassic(long capacity, double fpp) {
    double rate = Rates.budget(capacity, fpp);
    int below = (int) Math.max(1, Math.min(ClassicLayout.MAX_HASHES - 1, optimalHashes(rate)));
    Layout fewer = smallest(capacity, rate, words -> new ClassicLayout(words, below));
    Layout more = smallest(capacity, rate, words -> new ClassicLayout(words, below + 1));
    return shape(more.words() < fewer.words() ? more : fewer, capacity, fpp);
  }

  private static Shape blocked(long capacity, double fpp, double ceiling, double allowance) {
    double rate = HEADROOM * ceiling;
    long keys = Math.max(capacity, COMPARED_KEYS);
    List<LongFunction<Layout>> fastestFirst = candidates(rate);
    LongFunction<Layout> best = fastestFirst.get(0);
    long bestBits = Long.MAX_VALUE;
    for (LongFunction<Layout> candidate : fastestFirst) {
      if (bestBits > allowance * classicBits(keys, ceiling)) {
        long bits = smallest(keys, rate, candidate).bits();
        best = bits < bestBits ? candidate : best;
        bestBits = Math.min(bits, bestBits);
      }
    }
    return shape(smallest(capacity, rate, best), capacity, fpp);
  }

  private static List<LongFunction<Layout>> candidates(double rate) {
    List<LongFunction<Layout>> candidates = new ArrayList<>();
    double hashes = optimalHashes(rate);
    if (hashes < 9) {
      candidates.add(words -> new PairLayout(lines(words)));
    }
    int below = (int) Math.min(LineLayout.MAX_SLICES - 1, hashes / Layout.LINE_WORDS);
    if (below > 0) {
      candidates.add(words -> LineLayout.of(lines(words), below));
    }
    candidates.add(words -> LineLayout.of(lines(words), below + 1));
    return candidates;
  }

  private static long lines(long words) {
    return (words + Layout.LINE_WORDS - 1) / Layout.LINE_WORDS;
  }

  private static Layout smallest(long keys, double rate, LongFunction<Layout> ofWords) {
    long low = (long) Math.min(Layout.MAX_WORDS, classicBits(keys, rate) / Long.SIZE);
    long high = low + low / 8 + 1;
    while (high <= Layout.MAX_WORDS && !holds(ofWords.apply(high), keys, rate)) {
      low = high;
      high *= 2;
    }
    if (high > Layout.MAX_WORDS) {
      throw Rates.tooLarge(keys);
    }
    while (high - low > 1 + high / 10_000) {
      long middle = (low + high) / 2;
      if (holds(ofWords.apply(middle), keys, rate)) {
        high = middle;
      } else {
        low = middle;
      }
    }
    return ofWords.apply(high);
  }

  private static boolean holds(Layout layout, long capacity, double rate) {
    long limit = RateModel.setBitsBound(layout, capacity);
    if (limit >= layout.bits()) {
      return false;
    }
    double keys = RateModel.keys(layout, limit);
    return RateModel.rate(layout, keys) * RateModel.spread(layout, keys) <= rate;
  }

  private static Shape shape(Layout layout, long capacity, double fpp) {
    return new Shape(layout, capacity, fpp, RateModel.setBitsBound(layout, capacity));
  }

  private static double classicBits(long keys, double rate) {
    return keys * optimalHashes(rate) / LN_2;
  }

  private static double optimalHashes(double rate) {
    return -log(rate) / LN_2;
  }
}
