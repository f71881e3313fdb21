package org.bitsieve.bitmap;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectStreamConstants;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.Locale;
import org.bitsieve.store.InvalidFileException;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.buffer.MappeableContainerPointer;
import org.roaringbitmap.buffer.MutableRoaringBitmap;

/**
 * Roaring's portable file formats, which its libraries read and write in every language.
 *
 * <p>Their values are unsigned. A 64-bit value of 2^63 or more becomes the negative {@code long}
 * with the same bits. Reading and writing keep the members of one 32-bit range in memory, which
 * takes at most 512 MiB.
 */
public enum RoaringFormat {
  /** Values from 0 to 2^32 - 1. */
  ROARING32,
  /** Any values. */
  ROARING64;

  private static final int START_BYTES = 16;
  private static final int BUCKET_BITS = Integer.SIZE - Bucket.BITS;
  private static final int CONTAINER_BITS = Bucket.BITS - Character.SIZE;

  /**
   * Reads a whole stream.
   *
   * @param source the stream's name, for error messages
   * @throws InvalidFileException if it is not one valid file of this format
   */
  public Bitmap read(String source, InputStream stream, Workspace workspace) throws IOException {
    BufferedInputStream in = new BufferedInputStream(stream);
    in.mark(START_BYTES);
    ByteBuffer start = ByteBuffer.wrap(Arrays.copyOf(in.readNBytes(START_BYTES), START_BYTES));
    in.reset();
    Reader reader = new Reader(source, new DataInputStream(in), remedy(start));
    try {
      // In the file, negative values come last.
      Bitmap set =
          new CompressedBitmap(
              Packed.of(Bucket.from(() -> reader.next(false)), workspace), workspace);
      Packed negative = Packed.of(Bucket.from(() -> reader.next(true)), workspace);
      if (negative.count() > 0) {
        set.or(new CompressedBitmap(negative, workspace));
      }
      return set;
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** Names the forms that only Roaring's Java library has, if a file begins as they do. */
  private String remedy(ByteBuffer start) {
    if (start.getShort(0) == ObjectStreamConstants.STREAM_MAGIC) {
      return "it was saved by ObjectOutputStream; save it with serialize or serializePortable";
    }
    // Both begin with a flag, and a portable file has the second byte of its cookie at 13.
    return this == ROARING64 && (start.get(0) & ~1) == 0 && start.get(13) != 0x30
        ? "it looks like the non-portable form of Roaring64Bitmap or Roaring64NavigableMap; save it"
            + " with Roaring64NavigableMap.serializePortable"
        : "check its format";
  }

  /**
   * Writes a set that no thread is changing. The stream is flushed and left open.
   *
   * @throws IllegalArgumentException if the format cannot hold a member; nothing is then written
   */
  public void write(Bitmap set, OutputStream stream) throws IOException {
    long ranges = 0;
    long last = Long.MIN_VALUE;
    for (Iterator<Bucket> buckets = set.buckets(Bucket.FIRST_KEY); buckets.hasNext(); ) {
      Bucket bucket = buckets.next();
      if (this == ROARING32 && high(bucket) != 0) {
        throw new IllegalArgumentException(
            "roaring32 cannot hold " + (bucket.base() + bucket.lows().first()) + "; use roaring64");
      }
      ranges += high(bucket) != last ? 1 : 0;
      last = high(bucket);
    }
    DataOutputStream out = new DataOutputStream(stream);
    if (this == ROARING64) {
      out.writeLong(Long.reverseBytes(ranges));
    } else if (ranges == 0) {
      out.write(Packed.serialize(Bucket.NONE));
    }
    writeRanges(set.buckets(0), false, out);
    writeRanges(set.buckets(Bucket.FIRST_KEY), true, out);
    out.flush();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  private void writeRanges(Iterator<Bucket> buckets, boolean negative, DataOutputStream out)
      throws IOException {
    for (Bucket bucket = next(buckets, negative); bucket != null; ) {
      int high = high(bucket);
      MutableRoaringBitmap range = new MutableRoaringBitmap();
      for (; bucket != null && high(bucket) == high; bucket = next(buckets, negative)) {
        for (MappeableContainerPointer p = bucket.lows().getContainerPointer();
            p.hasContainer();
            p.advance()) {
          range.append((char) (bucket.key() << CONTAINER_BITS | p.key()), p.getContainer());
        }
      }
      if (this == ROARING64) {
        out.writeInt(Integer.reverseBytes(high));
      }
      out.write(Packed.serialize(range));
    }
  }

  private static @Nullable Bucket next(Iterator<Bucket> buckets, boolean negative) {
    Bucket bucket = buckets.hasNext() ? buckets.next() : null;
    return bucket != null && (bucket.key() < 0) == negative ? bucket : null;
  }

  private static int high(Bucket bucket) {
    return (int) (bucket.key() >> BUCKET_BITS);
  }

  /** Cuts each 32-bit range of a file into buckets. */
  private final class Reader {
    private final String source;
    private final DataInputStream in;
    private final String remedy;
    private final Deque<Bucket> ready = new ArrayDeque<>();
    private long rangesLeft;
    private long lastHigh = -1;

    Reader(String source, DataInputStream in, String remedy) throws IOException {
      this.remedy = remedy;
      this.source = source;
      this.in = in;
      try {
        rangesLeft = RoaringFormat.this == ROARING32 ? 1 : Long.reverseBytes(in.readLong());
      } catch (EOFException e) {
        throw invalid("it is cut short");
      }
    }

    @Nullable Bucket next(boolean negative) {
      try {
        while (ready.isEmpty() && rangesLeft != 0) {
          rangesLeft--;
          readRange();
        }
        if (ready.isEmpty() && in.read() >= 0) {
          throw invalid("more bytes follow its end");
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return !ready.isEmpty() && (ready.getFirst().key() < 0) == negative
          ? ready.removeFirst()
          : null;
    }

    private void readRange() throws IOException {
      MutableRoaringBitmap range = new MutableRoaringBitmap();
      int high;
      boolean valid;
      try {
        high = RoaringFormat.this == ROARING32 ? 0 : Integer.reverseBytes(in.readInt());
        range.deserialize(in);
        valid = range.validate();
      } catch (IOException | RuntimeException e) {
        throw invalid(
            e instanceof EOFException ? "it is cut short" : String.valueOf(e.getMessage()));
      }
      if (!valid || Integer.toUnsignedLong(high) <= lastHigh) {
        throw invalid("its values are out of order");
      }
      lastHigh = Integer.toUnsignedLong(high);
      for (MappeableContainerPointer p = range.getContainerPointer();
          p.hasContainer();
          p.advance()) {
        long key = (long) high << BUCKET_BITS | p.key() >>> CONTAINER_BITS;
        if (ready.isEmpty() || ready.getLast().key() != key) {
          ready.add(new Bucket(key, new MutableRoaringBitmap()));
        }
        char container = (char) (p.key() & ((1 << CONTAINER_BITS) - 1));
        ((MutableRoaringBitmap) ready.getLast().lows()).append(container, p.getContainer());
      }
    }

    private InvalidFileException invalid(String why) {
      String width = RoaringFormat.this == ROARING32 ? "32" : "64";
      return new InvalidFileException(
          source, "not a portable " + width + "-bit Roaring file (" + why + "); " + remedy);
    }
  }
}
