package org.bitsieve.internal.keys;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.key.ByteSlices;

/** Compact forms of a list of keys. */
public final class KeyLists {
  /** Keeps a Redis command that has two arguments per key under the limits of hosted services. */
  private static final int GROUP_KEYS = 1000;

  private KeyLists() {}

  /** Cuts a list into groups of at most a thousand. */
  public static <T> List<List<T>> groups(List<T> all) {
    List<List<T>> groups = new ArrayList<>();
    for (int from = 0; from < all.size(); from += GROUP_KEYS) {
      groups.add(all.subList(from, Math.min(all.size(), from + GROUP_KEYS)));
    }
    return groups;
  }

  public static ByteSlices slices(List<byte[]> keys) {
    ByteSlices slices = new ByteSlices(new byte[bytes(keys)]);
    keys.forEach(key -> slices.append(key, 0, key.length));
    return slices;
  }

  /** Returns one array, in which each key follows its big-endian length. */
  public static byte[] pack(List<byte[]> keys) {
    ByteBuffer packed = ByteBuffer.allocate(bytes(keys) + Integer.BYTES * keys.size());
    keys.forEach(key -> packed.putInt(key.length).put(key));
    return packed.array();
  }

  public static List<byte[]> unpack(byte[] packed) {
    List<byte[]> keys = new ArrayList<>();
    for (ByteBuffer in = ByteBuffer.wrap(packed); in.hasRemaining(); ) {
      byte[] key = new byte[in.getInt()];
      in.get(key);
      keys.add(key);
    }
    return keys;
  }

  private static int bytes(List<byte[]> keys) {
    return Math.toIntExact(keys.stream().mapToLong(key -> key.length).sum());
  }
}
