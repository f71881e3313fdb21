package org.bitsieve.formats;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import org.bitsieve.spi.Filters;

/**
 * The Bloom filter that a Bitcoin wallet sends to a node, as in BIP 37. Thread-safe. As the
 * protocol requires, it never refuses an item, so its rate rises once it is overfull.
 */
public final class Bip37Filter {
  private static final int MAX_BYTES = 36_000;
  private static final int MAX_HASHES = 50;
  private static final int SEED_STEP = 0xFBA4C795;
  private static final double LN_2 = StrictMath.log(2);

  private final byte[] table;
  private final int hashes;
  private final int tweak;
  private final byte flags;

  private Bip37Filter(byte[] table, int hashes, int tweak, byte flags) {
    if (table.length > MAX_BYTES || hashes < 0 || hashes > MAX_HASHES) {
      throw new IllegalArgumentException("a BIP 37 filter has at most 36,000 bytes and 50 hashes");
    }
    this.table = table;
    this.hashes = hashes;
    this.tweak = tweak;
    this.flags = flags;
  }

  /**
   * Creates an empty filter, sized as Bitcoin Core does. The protocol's limits may leave its rate
   * above the one asked for.
   *
   * @param flags how the node updates it: 0 never, 1 for all matches, 2 for public keys only
   */
  public static Bip37Filter create(int items, double fpp, int tweak, int flags) {
    Filters.checkRate(items, fpp);
    items = Math.max(1, items);
    if (flags < 0 || flags > 2) {
      throw new IllegalArgumentException("the flags must be 0, 1 or 2, not " + flags);
    }
    int bytes = (int) Math.min(MAX_BYTES, -items * StrictMath.log(fpp) / (LN_2 * LN_2) / Byte.SIZE);
    int bitsPerItem = Byte.SIZE * bytes / items;
    int hashes = (int) Math.min(MAX_HASHES, bitsPerItem * LN_2);
    return new Bip37Filter(new byte[bytes], hashes, tweak, (byte) flags);
  }

  /**
   * Reads the payload of a {@code filterload} message.
   *
   * @throws IllegalArgumentException if it is not one
   */
  public static Bip37Filter parse(byte[] payload) {
    return Wire.parse(
        "BIP 37 filter",
        payload,
        in -> new Bip37Filter(Wire.readBytes(in), in.getInt(), in.getInt(), in.get()));
  }

  public synchronized void add(byte[] item) {
    for (int i = 0; i < hashes && table.length > 0; i++) {
      int bit = bit(item, i);
      table[bit >> 3] |= (byte) (1 << (bit & 7));
    }
  }

  /** Returns false if the item is surely absent. */
  public synchronized boolean mightContain(byte[] item) {
    for (int i = 0; i < hashes && table.length > 0; i++) {
      int bit = bit(item, i);
      if ((table[bit >> 3] & (1 << (bit & 7))) == 0) {
        return false;
      }
    }
    return true;
  }

  private int bit(byte[] item, int index) {
    int hash = Hashing.murmur3_32_fixed(index * SEED_STEP + tweak).hashBytes(item).asInt();
    return Integer.remainderUnsigned(hash, Byte.SIZE * table.length);
  }

  /** Returns the payload of a {@code filterload} message. */
  public synchronized byte[] toBytes() {
    ByteBuffer out = ByteBuffer.allocate(table.length + 12).order(LITTLE_ENDIAN);
    Wire.writeCount(table.length, out);
    return Wire.written(out.put(table).putInt(hashes).putInt(tweak).put(flags));
  }
}
