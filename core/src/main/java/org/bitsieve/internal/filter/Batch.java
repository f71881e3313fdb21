package org.bitsieve.internal.filter;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The working arrays for a few hundred hashes, small enough to stay in the first-level cache. */
public final class Batch {
  public static final int MAX_SIZE = 256;

  public final long[] hashes;
  public final boolean[] answers;

  /** Scratch space for a table's positions and the words fetched from them. */
  public final long[] first;

  public final long[] second;
  public final long[] bits;
  public int count;

  /** Whether nearly all hashes are absent, as the parents of addresses are. */
  public boolean isMostlyAbsent;

  private long[] lines = {};
  private int[] origins = {};
  private @Nullable Batch selection;

  /** Makes a batch for working through {@code total} keys. */
  public Batch(int total) {
    int size = Math.min(total, MAX_SIZE);
    hashes = new long[size];
    answers = new boolean[size];
    first = new long[size];
    second = new long[size];
    bits = new long[size];
  }

  public static Batch of(long hash) {
    Batch one = new Batch(1);
    one.hashes[0] = hash;
    one.count = 1;
    return one;
  }

  /** Returns scratch space for {@link #MAX_SIZE} more words. */
  public long[] lines() {
    if (lines.length == 0) {
      lines = new long[MAX_SIZE];
    }
    return lines;
  }

  /** Returns a batch of the hashes that have this answer, valid until the next call. */
  public Batch select(boolean answer) {
    if (selection == null) {
      selection = new Batch(hashes.length);
      origins = new int[hashes.length];
    }
    int selected = 0;
    for (int i = 0; i < count; i++) {
      selection.hashes[selected] = hashes[i];
      origins[selected] = i;
      selected += answers[i] == answer ? 1 : 0;
    }
    selection.count = selected;
    return selection;
  }

  /** Returns a selection of every hash. */
  public Batch selectAll() {
    Batch all = select(true);
    System.arraycopy(hashes, 0, all.hashes, 0, count);
    Arrays.setAll(origins, i -> i);
    all.count = count;
    return all;
  }

  /** Copies the last selection's answers to their places in this batch. */
  public void takeSelectedAnswers() {
    Batch selected = Objects.requireNonNull(selection);
    for (int i = 0; i < selected.count; i++) {
      answers[origins[i]] = selected.answers[i];
    }
  }

  /** Rotates each hash to the left. */
  public void rotate(int distance) {
    for (int i = 0; distance != 0 && i < count; i++) {
      hashes[i] = Long.rotateLeft(hashes[i], distance);
    }
  }
}
