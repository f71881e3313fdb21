package org.bitsieve.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * A reusable list of slices of one byte array, such as the lines in a buffer: a batch of keys with
 * no object a key.
 *
 * <p>Not thread-safe. The array is shared with the caller, never copied.
 */
public final class ByteSlices {
  private byte[] data;
  private int[] bounds = new int[32];
  private int size;

  /** Starts an empty list of slices of {@code data}. */
  public ByteSlices(byte[] data) {
    this.data = data;
  }

  /** Returns the UTF-8 of some texts. */
  public static ByteSlices of(List<? extends CharSequence> texts) {
    ByteSlices slices = new ByteSlices(new byte[0]);
    int end = 0;
    for (CharSequence text : texts) {
      byte[] bytes = text.toString().getBytes(UTF_8);
      end = slices.append(end, bytes, bytes.length);
    }
    return slices;
  }

  /** Copies bytes to {@code end} in an array that this list owns, and returns the new end. */
  int append(int end, byte[] bytes, int length) {
    if (length > data.length - end) {
      data = Arrays.copyOf(data, Math.addExact(end + end / 2, length));
    }
    System.arraycopy(bytes, 0, data, end, length);
    add(end, length);
    return end + length;
  }

  /** Empties the list; later slices lie in {@code data}. */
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

  /** Returns the array that the slices lie in. */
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
