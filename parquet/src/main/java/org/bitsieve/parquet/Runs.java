package org.bitsieve.parquet;

import static org.bitsieve.parquet.ParquetFiles.check;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.column.values.bitpacking.BytePacker;
import org.apache.parquet.column.values.bitpacking.Packer;

/**
 * Parquet's mix of repeated and bit-packed runs, in which levels and a dictionary's indexes are
 * stored. The library packs the bits; its own coder of runs takes one number per call.
 */
@SuppressWarnings({"ByteBufferBackingArray", "deprecation"}) // Buffers start where their arrays do.
final class Runs {
  static final int GROUP = 8;

  /** A shorter repeat is left among the packed numbers. */
  private static final int MIN_REPEAT = 64;

  private Runs() {}

  static int widthOf(int highest) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(highest);
  }

  /** Reads so many numbers from the buffer's position on. The array may be longer. */
  static int[] decode(ByteBuffer in, int width, int count) throws IOException {
    check(width >= 0 && width <= Integer.SIZE, "its numbers are too wide");
    BytePacker packer = Packer.LITTLE_ENDIAN.newBytePacker(width);
    int[] numbers = new int[count + GROUP];
    for (int done = 0; done < count; ) {
      long header = getHeader(in);
      if ((header & 1) == 0) {
        int value = 0;
        for (int shift = 0; shift < width; shift += Byte.SIZE) {
          value |= (in.get() & 0xFF) << shift;
        }
        int end = (int) Math.min(count, done + (header >> 1));
        Arrays.fill(numbers, done, end, value);
        done = end;
        continue;
      }
      int at = in.position();
      // Some writers leave out the padding of the last group.
      in.position((int) Math.min(in.limit(), at + (header >> 1) * width));
      for (long groups = header >> 1;
          groups > 0 && done < count;
          groups--, done += GROUP, at += width) {
        if (at + width <= in.limit()) {
          packer.unpack8Values(in.array(), at, numbers, done);
        } else {
          check(
              at + (Math.min(GROUP, count - done) * width + 7) / Byte.SIZE <= in.limit(),
              "a run is cut off");
          packer.unpack8Values(Arrays.copyOfRange(in.array(), at, at + width), 0, numbers, done);
        }
      }
    }
    return numbers;
  }

  static boolean areBelow(int[] numbers, int count, int limit) {
    int signs = 0;
    for (int i = 0; i < count; i++) {
      signs |= numbers[i] | (limit - 1 - numbers[i]);
    }
    return signs >= 0;
  }

  /** Tells whether the buffer starts with one small number, so many times. */
  static boolean isRepeat(ByteBuffer in, int number, int count) throws IOException {
    return in.remaining() >= 2 && getHeader(in) == 2L * count && in.get() == number;
  }

  private static long getHeader(ByteBuffer in) throws IOException {
    long header = 0;
    for (int shift = 0, b = -1; b < 0; shift += 7) {
      b = in.get();
      header |= (b & 0x7FL) << shift;
    }
    check(header >= 0 && header < 1L << Integer.SIZE, "a run is too long");
    return header;
  }

  /** Returns how many bytes {@link #encode} may take. */
  static int maxBytes(int count, int width) {
    return (count / GROUP + 1) * (width + 2) + 16;
  }

  /** Writes the first numbers of an array that has room for a group after them. */
  static void encode(int[] numbers, int count, int width, ByteBuffer out) {
    Arrays.fill(numbers, count, count + GROUP, 0);
    int packedFrom = 0;
    for (int at = 0; at < count; ) {
      int end = at + 1;
      while (end < count && numbers[end] == numbers[at]) {
        end++;
      }
      if (end - at >= MIN_REPEAT) {
        pack(numbers, packedFrom, at, width, out);
        putRepeat(numbers[at], end - at, width, out);
        packedFrom = end;
        at = end;
      } else {
        at += MIN_REPEAT / 2;
      }
    }
    pack(numbers, packedFrom, count, width, out);
  }

  static void putRepeat(int number, int count, int width, ByteBuffer out) {
    putHeader(out, count << 1);
    for (int shift = 0; shift < width; shift += Byte.SIZE) {
      out.put((byte) (number >>> shift));
    }
  }

  private static void pack(int[] numbers, int from, int to, int width, ByteBuffer out) {
    BytePacker packer = Packer.LITTLE_ENDIAN.newBytePacker(width);
    if (from < to) {
      putHeader(out, 2 * ((to - from + GROUP - 1) / GROUP) + 1);
    }
    int at = out.position();
    for (int i = from; i < to; i += GROUP, at += width) {
      packer.pack8Values(numbers, i, out.array(), at);
    }
    out.position(at);
  }

  private static void putHeader(ByteBuffer out, int header) {
    for (; header >= 0x80; header >>>= 7) {
      out.put((byte) (header | 0x80));
    }
    out.put((byte) header);
  }
}
