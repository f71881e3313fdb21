package org.bitsieve.formats;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * The first chunk of RedisBloom's {@code BF.SCANDUMP}, which describes the layers whose bytes the
 * other chunks hold.
 */
public final class RedisBloomHeader {
  private static final int START_BYTES = 20;
  private static final int LAYER_BYTES = 53;
  private static final int WIDE_HASH = 4;
  private static final int NON_SCALING = 8;

  /** Each layer halves the error, and a double cannot be halved more often than this. */
  private static final int MAX_HALVINGS = 1075;

  private static final long MAX_BYTES = 1L << 43;
  private static final int MAX_EXPANSION = 32768;

  record Layer(long bytes, long items, double error, int hashes, long capacity) {}

  final List<Layer> layers = new ArrayList<>();
  private final byte[] bytes;
  private final long items;
  private final int expansion;

  /**
   * Checks a header.
   *
   * @throws IllegalArgumentException if RedisBloom cannot have written it, or it has the 32-bit
   *     hash or the rounded sizes of RedisBloom's first releases
   */
  public RedisBloomHeader(byte[] header) {
    bytes = header.clone();
    check(bytes.length >= START_BYTES + LAYER_BYTES, "length");
    ByteBuffer in = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
    items = in.getLong();
    int count = in.getInt();
    check(
        count <= MAX_HALVINGS && bytes.length == START_BYTES + (long) LAYER_BYTES * count,
        "length");
    int flags = in.getInt();
    check(flags >>> 4 == 0 && (flags & WIDE_HASH) != 0, "kind of hash");
    int stated = in.getInt();
    check(stated >= 0 && stated <= MAX_EXPANSION, "expansion");
    expansion = (flags & NON_SCALING) != 0 ? 0 : stated;
    while (in.hasRemaining()) {
      layers.add(readLayer(in));
    }
    check(items == layers.stream().mapToLong(Layer::items).sum(), "number of items");
  }

  private static Layer readLayer(ByteBuffer in) {
    long bytes = in.getLong();
    check(bytes > 0 && bytes <= MAX_BYTES && in.getLong() == Byte.SIZE * bytes, "size");
    long items = in.getLong();
    double error = in.getDouble();
    check(error > 0 && error < 1, "error rate");
    double hashes = Math.ceil(in.getDouble() * Math.log(2));
    // RedisBloom's ln 2 has 15 digits, so its count can differ where the product is whole.
    int stated = in.getInt();
    check(
        stated > 0 && stated <= MAX_HALVINGS && Math.abs(stated - hashes) <= 1, "number of hashes");
    long capacity = in.getLong();
    check(
        capacity > 0 && items >= 0 && Math.max(capacity, items) <= Byte.SIZE * MAX_BYTES,
        "capacity");
    check(in.get() == 0, "rounding");
    return new Layer(bytes, items, error, stated, capacity);
  }

  private static void check(boolean valid, String what) {
    if (!valid) {
      throw new IllegalArgumentException("this RedisBloom header has an unsupported " + what);
    }
  }

  /** Returns the header as it was given. */
  public byte[] toBytes() {
    return bytes.clone();
  }

  /** Returns the length of the other chunks together. */
  public long dataBytes() {
    return layers.stream().mapToLong(Layer::bytes).sum();
  }

  /** Returns the number of adds that RedisBloom reported as new. */
  public long items() {
    return items;
  }

  /** Returns the capacity that it was reserved with. */
  public long capacity() {
    return layers.get(0).capacity;
  }

  /** Returns the error rate that it was reserved with. */
  public double error() {
    return Math.min(Math.nextDown(1.0), layers.get(0).error * (expansion == 0 ? 1 : 2));
  }

  /** Returns the expansion that it was reserved with, or 0 if it does not scale. */
  public int expansion() {
    return expansion;
  }

  /** Returns the bytes of each layer. */
  public LongStream layerBytes() {
    return layers.stream().mapToLong(Layer::bytes);
  }
}
