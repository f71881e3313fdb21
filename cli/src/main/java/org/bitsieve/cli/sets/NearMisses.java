package org.bitsieve.cli.sets;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.bitsieve.cli.console.Text;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.jspecify.annotations.Nullable;

/**
 * Finds, in a sample, the keys that would match with {@code --trim}, {@code --ignore-case} or
 * {@code --numeric}. Thread-safe.
 */
final class NearMisses {
  /*
   * Keys are sampled by a cheap signature that those options do not change, so two spellings of a key
   * are both in the sample or both out. The sample halves whenever it is full or has cost too much.
   */

  private static final int MAX_KEYS = 1 << 12;
  private static final int SLOTS = 4 * MAX_KEYS;
  private static final int MAX_KEY_BYTES = 1 << 10;
  private static final int MAX_ALIKE = 8;
  private static final int FREE_LOOKUPS = 20_000;
  private static final int KEYS_PER_LOOKUP = 256;

  /** After so many pairs have been looked at closely, the rest are taken to be like them. */
  private static final int MAX_EXAMINED = 300;

  private static final int ENOUGH_TO_COUNT = 5;
  private static final List<String> FLAGS = List.of("--trim", "--ignore-case", "--numeric");
  private static final long ONES = 0x0101010101010101L;
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private long[] signatures = new long[SLOTS];
  private byte[] @Nullable [] keys = new byte[SLOTS][];
  private int size;

  /** A key is in the sample if its signature has none of these bits. */
  private volatile long mask;

  private long seen;
  private long lookups;
  private double suspects;
  private int examined;
  private int confirmed;
  private int flags;
  private String example = "";

  /** Returns null where there would be nothing to say. */
  static @Nullable NearMisses of(KeyHasher options, RowSummary summary) {
    return !summary.quiet && options.equals(KeyHasher.DEFAULT.withSeed(options.seed()))
        ? new NearMisses()
        : null;
  }

  /** Takes keys of a later input. */
  void learn(ByteSlices batch) {
    take(batch, /* compares= */ false, /* stores= */ true);
  }

  /** Takes keys of the first, after all of those. */
  void compare(ByteSlices batch) {
    take(batch, /* compares= */ true, /* stores= */ false);
  }

  /** Takes keys that are compared with each other. */
  void compareAndLearn(ByteSlices batch) {
    take(batch, /* compares= */ true, /* stores= */ true);
  }

  private void take(ByteSlices batch, boolean compares, boolean stores) {
    long[] found = new long[batch.size()];
    int count = sample(batch, mask, found);
    takeAll(batch, found, stores ? count : keepLikely(found, count), compares, stores);
  }

  /**
   * Lists the keys of the sample, each as its signature above its index. It is kept apart from all
   * that seldom runs, which would have it compiled again.
   */
  private static int sample(ByteSlices batch, long skipped, long[] found) {
    int count = 0;
    for (int i = 0; i < found.length; i++) {
      long signature = signature(batch.data(), batch.offset(i), batch.offset(i) + batch.length(i));
      found[count] = (signature & -1L << Integer.SIZE) | i;
      count += Long.numberOfLeadingZeros(signature & skipped) >>> 6;
    }
    return count;
  }

  /** Needs no lock, as nothing is stored any more by the time that keys are only compared. */
  private int keepLikely(long[] found, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      found[kept] = found[i];
      kept += keys[slotOf(found[i])] != null ? 1 : 0;
    }
    return kept;
  }

  private synchronized void takeAll(
      ByteSlices batch, long[] found, int count, boolean compares, boolean stores) {
    seen += batch.size();
    for (int i = 0; i < count; i++) {
      if ((found[i] & mask) == 0) {
        takeOne(found[i] & -1L << Integer.SIZE, batch, (int) found[i], compares, stores);
      }
    }
  }

  /**
   * Covers a key's length, ends and middle, without what lies around it and the case of its
   * letters.
   */
  private static long signature(byte[] key, int from, int to) {
    while (from < to && (key[from] <= ' ' || key[from] == '+' || key[from] == '0')) {
      from++;
    }
    while (from < to && key[to - 1] <= ' ') {
      to--;
    }
    int point = to - 1;
    while (point > from && key[point] == '0') {
      point--;
    }
    to = point >= from && key[point] == '.' ? point : to;
    long sum = (long) to - from;
    if (to - from >= Long.BYTES) {
      sum =
          mix(
              mix(
                  mix(sum, (long) WORD.get(key, from)),
                  (long) WORD.get(key, (from + to - Long.BYTES) >>> 1)),
              (long) WORD.get(key, to - Long.BYTES));
    } else {
      long word = 0;
      for (int i = from; i < to; i++) {
        word = word << Byte.SIZE | (key[i] & 0xFF);
      }
      sum = mix(mix(sum, word), 0);
    }
    return sum;
  }

  private static long mix(long sum, long word) {
    long notAscii = (word >>> 7 & ONES) * 0xFF;
    return (Long.rotateLeft(sum, 29) ^ (word | notAscii | 0x20 * ONES)) * 0x9E3779B97F4A7C15L;
  }

  private static int slotOf(long signature) {
    return (int) (((signature >>> Integer.SIZE) * 0x9E3779B97F4A7C15L) >>> 40) & (SLOTS - 1);
  }

  private void takeOne(long signature, ByteSlices batch, int i, boolean compares, boolean stores) {
    int from = batch.offset(i);
    int to = from + batch.length(i);
    if (++lookups > FREE_LOOKUPS + seen / KEYS_PER_LOOKUP && stores) {
      lookups /= 2;
      halve();
      return;
    }
    int alike = 0;
    int slot = slotOf(signature);
    for (byte[] key; (key = keys[slot]) != null; slot = (slot + 1) & (SLOTS - 1)) {
      if (signatures[slot] == signature) {
        if (Arrays.equals(key, 0, key.length, batch.data(), from, to)) {
          return;
        }
        alike++;
      }
    }
    if (to == from || to - from > MAX_KEY_BYTES) {
      return;
    } else if (compares && alike > 0) {
      suspects += 1L << Long.bitCount(mask);
      if (examined < MAX_EXAMINED) {
        examine(signature, batch.copy(i));
      }
    }
    if (stores && alike < MAX_ALIKE) {
      signatures[slot] = signature;
      keys[slot] = batch.copy(i);
      size++;
      while (size > MAX_KEYS) {
        halve();
      }
    }
  }

  private void halve() {
    mask = (mask >> 1 | Long.MIN_VALUE) & -1L << Integer.SIZE;
    long[] oldSignatures = signatures;
    byte[] @Nullable [] oldKeys = keys;
    signatures = new long[SLOTS];
    keys = new byte[SLOTS][];
    size = 0;
    for (int old = 0; old < SLOTS; old++) {
      if (oldKeys[old] != null && (oldSignatures[old] & mask) == 0) {
        int slot = slotOf(oldSignatures[old]);
        while (keys[slot] != null) {
          slot = (slot + 1) & (SLOTS - 1);
        }
        signatures[slot] = oldSignatures[old];
        keys[slot] = oldKeys[old];
        size++;
      }
    }
  }

  private void examine(long signature, byte[] key) {
    examined++;
    int slot = slotOf(signature);
    for (byte[] other; (other = keys[slot]) != null; slot = (slot + 1) & (SLOTS - 1)) {
      if (signatures[slot] == signature && areEqual(key, other, 7)) {
        int needed = 1;
        while (!areEqual(key, other, needed)) {
          needed++;
        }
        flags |= needed;
        example = confirmed++ > 0 ? example : Text.key(key) + " and " + Text.key(other);
        return;
      }
    }
  }

  /** The options have a bit for each flag. */
  private static boolean areEqual(byte[] one, byte[] other, int options) {
    KeyHasher hasher =
        KeyHasher.DEFAULT
            .withTrim((options & 1) != 0)
            .withIgnoreCase((options & 2) != 0)
            .withNumeric((options & 4) != 0);
    return Arrays.equals(
        hasher.normalize(one, 0, one.length), hasher.normalize(other, 0, other.length));
  }

  synchronized void addTo(RowSummary summary) {
    if (confirmed == 0) {
      return;
    }
    long estimate = Math.round(suspects * confirmed / examined);
    List<String> needed =
        IntStream.range(0, FLAGS.size())
            .filter(i -> (flags >> i & 1) != 0)
            .mapToObj(FLAGS::get)
            .toList();
    summary.remark(
        Text.format(
            "%s more would match with %s%s, such as %s",
            estimate == confirmed || confirmed >= ENOUGH_TO_COUNT
                ? Text.format("about %,d", estimate)
                : "some",
            String.join(" ", needed),
            example.contains("@") ? " (or --as email)" : "",
            example));
  }
}
