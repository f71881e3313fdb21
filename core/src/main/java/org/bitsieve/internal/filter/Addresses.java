package org.bitsieve.internal.filter;

import java.util.Arrays;
import java.util.Objects;
import org.bitsieve.filter.Filter;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.key.Probes;

/** Looks up keys that each stand for several. */
public final class Addresses {
  /** Tells which probes are present. */
  public interface Table {
    void find(Probes probes, boolean[] found);
  }

  private Addresses() {}

  public static ByteSlices one(byte[] key, int offset, int length) {
    ByteSlices one = new ByteSlices(key, 1);
    one.add(offset, length);
    return one;
  }

  /** Looks up one address, as a batch. */
  public static boolean findAny(Filter filter, byte[] key, int offset, int length) {
    boolean[] answer = {false};
    filter.mightContain(one(key, offset, length), answer);
    return answer[0];
  }

  /** Tells of each key whether it, a parent, or any of its addresses is present. */
  public static void findAny(KeyHasher hasher, ByteSlices keys, boolean[] answers, Table table) {
    find(hasher, keys, answers, table, /* any= */ true);
  }

  /** Tells of each key whether all that an add of it stores is present. */
  public static void findAll(KeyHasher hasher, ByteSlices keys, boolean[] answers, Table table) {
    find(hasher, keys, answers, table, /* any= */ false);
  }

  private static void find(
      KeyHasher hasher, ByteSlices keys, boolean[] answers, Table table, boolean any) {
    Objects.checkFromIndexSize(0, keys.size(), answers.length);
    Arrays.fill(answers, 0, keys.size(), !any);
    Probes.forEach(
        hasher,
        keys,
        any,
        probes -> {
          boolean[] found = new boolean[probes.size];
          table.find(probes, found);
          for (int i = 0; i < found.length; i++) {
            if (found[i] == any) {
              answers[probes.owners[i]] = any;
            }
          }
        });
  }
}
