package org.bitsieve.key;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * The hashes that lookups of some addresses ask for. Each belongs to one key of a batch.
 *
 * @hidden
 */
public final class Probes {
  private static final int GROUP = 2048;

  public long[] hashes = new long[32];
  public int[] owners = new int[32];
  public int size;

  final KeyHasher hasher;
  final boolean asksForParents;

  /** Those at which keys are listed, in ascending order; none if no parent is asked for. */
  final int[] depths;

  final int deepest;
  private final boolean[] isListed = new boolean[KeyNotes.DEPTHS];
  private final Syntax syntax;
  private final ByteSlices keys;

  /** What tells a probe from the others of its key. */
  private int[] tags = new int[32];

  private int owner;

  private Probes(KeyHasher hasher, ByteSlices keys, boolean asksForParents) {
    this.hasher = hasher;
    this.keys = keys;
    this.asksForParents = asksForParents;
    syntax = Objects.requireNonNull(hasher.type()).syntax();
    depths = asksForParents ? hasher.notes().depths() : new int[0];
    deepest = depths.length == 0 ? 0 : depths[depths.length - 1];
    for (int depth : depths) {
      isListed[depth] = true;
    }
  }

  /**
   * Hands over the probes of a batch, those of some keys at a time.
   *
   * @param asksForParents false for just the keys that an add would store
   */
  public static void forEach(
      KeyHasher hasher, ByteSlices keys, boolean asksForParents, Consumer<Probes> step) {
    Probes probes = new Probes(hasher, keys, asksForParents);
    while (probes.owner < keys.size()) {
      probes.fill();
      step.accept(probes);
    }
  }

  private void fill() {
    try {
      for (size = 0; owner < keys.size() && size < GROUP; owner++) {
        syntax.probe(
            keys.data(), keys.offset(owner), keys.offset(owner) + keys.length(owner), this);
      }
    } catch (InvalidKeyException e) {
      throw e.at(owner);
    }
  }

  boolean isListed(int depth) {
    return isListed[depth];
  }

  boolean asksForItself(int depth) {
    return !asksForParents || isListed[depth];
  }

  void add(long hash, int tag) {
    if (size == hashes.length) {
      hashes = Arrays.copyOf(hashes, 2 * size);
      owners = Arrays.copyOf(owners, 2 * size);
      tags = Arrays.copyOf(tags, 2 * size);
    }
    hashes[size] = hash;
    owners[size] = owner;
    tags[size++] = tag;
  }

  /** Returns the key that a probe asks for, as an exact index stores it. */
  public byte[] keyOf(int probe) {
    int from = keys.offset(owners[probe]);
    return syntax.formOf(
        syntax.normalize(keys.data(), from, from + keys.length(owners[probe])), tags[probe]);
  }
}
