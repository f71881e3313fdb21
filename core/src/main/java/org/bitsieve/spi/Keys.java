package org.bitsieve.spi;

import java.util.Iterator;
import java.util.List;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.HashFilter;
import org.bitsieve.internal.filter.Addresses;
import org.bitsieve.internal.filter.Mismatch;
import org.bitsieve.internal.keys.Integers;
import org.bitsieve.internal.keys.KeyBatches;
import org.bitsieve.internal.keys.KeyLists;
import org.bitsieve.internal.segments.HasSegments;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;

/** Conversions of keys. */
public final class Keys {
  /** A good number of keys for one call. */
  public static final int BATCH = KeyBatches.MAX_KEYS;

  private static final KeyHasher TRIMMING = KeyHasher.DEFAULT.withTrim(true);

  private Keys() {}

  /** Tells whether a key is empty once these options are applied. */
  public static boolean isEmpty(KeyHasher options, byte[] key, int offset, int length) {
    // White space starts with a control character, a space, or a byte that is not ASCII.
    return length == 0
        || (key[offset] <= ' '
            && (options.trims() || options.type() != null)
            && TRIMMING.normalize(key, offset, length).length == 0);
  }

  /** Reads a key as a bitmap does. */
  public static long parseInteger(byte[] key, int offset, int length) {
    return Integers.parse(key, offset, length, 0);
  }

  /**
   * Returns an index's keys in the order of their hashes. Use all of them or none: the first ones
   * alone would crowd one part of a filter.
   */
  public static Iterator<byte[]> inStoredOrder(ExactIndex index) {
    return HasSegments.of(index).inOrder();
  }

  /** Looks up a batch as {@code mightContain} does, but no address is found by a parent. */
  public static void findAsAdded(Filter filter, ByteSlices keys, boolean[] answers) {
    if (filter.hasher().type() == null) {
      filter.mightContain(keys, answers);
    } else if (filter instanceof ExactIndex index) {
      Addresses.findAll(filter.hasher(), keys, answers, HasSegments.of(index)::contains);
    } else {
      Addresses.findAll(
          filter.hasher(),
          keys,
          answers,
          (probes, found) ->
              ((HashFilter) filter).mightContainHashes(probes.hashes, probes.size, found));
    }
  }

  /** Cuts a list into groups of at most a thousand. */
  public static <T> List<List<T>> groups(List<T> all) {
    return KeyLists.groups(all);
  }

  public static ByteSlices slices(List<byte[]> keys) {
    return KeyLists.slices(keys);
  }

  /** Returns one array, in which each key follows its big-endian length. */
  public static byte[] pack(List<byte[]> keys) {
    return KeyLists.pack(keys);
  }

  public static List<byte[]> unpack(byte[] packed) {
    return KeyLists.unpack(packed);
  }

  /** Throws if two sets of keys differ in their options or their shape. */
  public static void requireAlike(KeyHasher first, KeyHasher other) {
    Mismatch.checkKeys(first, other);
  }
}
