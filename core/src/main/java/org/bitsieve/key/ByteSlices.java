package org.bitsieve.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * A reusable list of slices of one byte array, such as the lines in a buffer. It holds a batch of
 * keys without an object per key.
 *
 * <p>Not thread-safe. It does not copy an array that the caller gives it.
 */
public final class ByteSlices {
  private byte[] data;
  private int[] bounds;
  private int size;

  /** Starts an empty list with an array of its own, for {@link #append}. */
  public ByteSlices() {
    this(new byte[0]);
  }

  /** Starts an empty list of slices of {@code data}. */
  public ByteSlices(byte[] data) {
    this(data, 16);
  }

  /**
   * The same, with room for so many slices.
   *
   * @hidden
   */
  public ByteSlices(byte[] data, int slices) {
    this.data = data;
    bounds = new int[2 * Math.max(1, slices)];
  }

  /** Returns the UTF-8 of some texts. */
  public static ByteSlices of(List<? extends CharSequence> texts) {
    ByteSlices slices = new ByteSlices();
    for (CharSequence text : texts) {
      byte[] bytes = text.toString().getBytes(UTF_8);
      slices.append(bytes, 0, bytes.length);
    }
    return slices;
  }

  /** Appends a copy of some bytes, as {@link #appendSpace} does. */
  public void append(byte[] bytes, int offset, int length) {
    int at = appendSpace(length);
    System.arraycopy(bytes, offset, data, at, length);
  }

  /**
   * Appends a slice right after the last one, for the caller to fill, and returns its offset. If it
   * does not fit, the list moves to a larger copy of its array.
   */
  public int appendSpace(int length) {
    int end = size == 0 ? 0 : bounds[2 * size - 2] + bounds[2 * size - 1];
    if (length > data.length - end) {
      data = Arrays.copyOf(data, Math.addExact(end + end / 2, length));
    }
    add(end, length);
    return end;
  }

  /** Empties the list, and keeps its array. */
  public void clear() {
    size = 0;
  }

  /** Empties the list; later slices are in {@code data}. */
  public void reset(byte[] data) {
    this.data = data;
    size = 0;
  }

  /** Appends a slice of the array. */
  public void add(int offset, int length) {
    Objects.checkFromIndexSize(offset, length, data.length);
    if (2 * size == bounds.length) {
      bounds = Arrays.copyOf(bounds, 2 * bounds.length);
    }
    bounds[2 * size] = offset;
    bounds[2 * size + 1] = length;
    size++;
  }

  /** Returns the number of slices. */
  public int size() {
    return size;
  }

  /** Returns the array that the slices are in. */
  public byte[] data() {
    return data;
  }

  /** Returns where a slice starts in {@link #data()}. */
  public int offset(int index) {
    return bounds[2 * Objects.checkIndex(index, size)];
  }

  /** Returns the number of bytes in a slice. */
  public int length(int index) {
    return bounds[2 * Objects.checkIndex(index, size) + 1];
  }

  /** Returns a copy of a slice's bytes. */
  public byte[] copy(int index) {
    return Arrays.copyOfRange(data, offset(index), offset(index) + length(index));
  }
}
