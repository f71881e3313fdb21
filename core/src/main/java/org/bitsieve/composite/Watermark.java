package org.bitsieve.composite;

import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The time that a stream of events has reached: the median time of its last 255 adds. It takes two
 * different times to move it, so one wrong time does not, however many keys have it.
 */
final class Watermark {
  /* Writers race here without a lock. A lost update only leaves another recent time in its place. */
  static final int ADDS = 255;
  static final long NONE = Long.MIN_VALUE / 2;

  private final long[] times;
  private int next;

  Watermark() {
    this(LongStream.generate(() -> NONE).limit(ADDS).toArray());
  }

  /** Takes what {@link #times} gave. */
  Watermark(long[] times) {
    this.times = times;
  }

  void record(long time, int keys) {
    int at = next;
    for (int i = 0; i < Math.min(keys, ADDS / 2); i++) {
      times[at] = time;
      at = at == ADDS - 1 ? 0 : at + 1;
    }
    next = at;
  }

  boolean hasReached(long limit) {
    int reached = 0;
    long some = NONE;
    boolean differ = false;
    for (long time : times) {
      if (time >= limit) {
        differ |= reached++ > 0 && time != some;
        some = time;
      }
    }
    return differ && reached > ADDS / 2;
  }

  long time() {
    long[] sorted = LongStream.of(times).sorted().toArray();
    int at = ADDS / 2;
    while (at >= 0 && sorted[at] == sorted[ADDS - 1]) {
      at--;
    }
    return at < 0 ? NONE : sorted[at];
  }

  /** Returns the times of the last adds, oldest first. */
  long[] times() {
    int first = next;
    return IntStream.range(0, ADDS).mapToLong(i -> times[(first + i) % ADDS]).toArray();
  }
}
