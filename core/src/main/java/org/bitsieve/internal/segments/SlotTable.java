package org.bitsieve.internal.segments;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import java.util.zip.CRC32C;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.container.Content;
import org.bitsieve.internal.container.Section;

/**
 * A table whose buckets each have a slot of one size, with its own checksum. So a lookup needs no
 * index, and reads and verifies only a few hundred bytes. What a slot cannot hold continues in the
 * overflow.
 */
record SlotTable(Section section, long keys, int slotBytes, boolean hasRuns, Symbols symbols)
    implements SortedTable {
  static final String TYPE = "table";
  static final String OVERFLOW = "overflow";

  // A slot starts with its checksum, the length of its bucket, and the word at which its overflow
  // starts.
  static final int LENGTH = 4;
  static final int OVERFLOW_WORD = 8;
  static final int RECORDS = 16;

  static final int MAX_SLOT_BYTES = 4096;
  static final int MAX_BUCKET_BYTES = Integer.MAX_VALUE - 2 * MAX_SLOT_BYTES;

  /** A place has these bits for a key's number in its bucket. */
  static final int NUMBER_BITS = 24;

  static SlotTable restore(Section section) {
    int slotBytes = (int) section.expect(TYPE, 4).param(1, 64, MAX_SLOT_BYTES);
    long bytes = section.content().length() * Long.BYTES;
    section.check(slotBytes % 64 == 0 && bytes > 0 && bytes % slotBytes == 0, "length");
    long overflow = section.child(1).expect(OVERFLOW, 0).content().length() * Long.BYTES;
    return new SlotTable(
        section,
        section.param(0, 0, (bytes + overflow) / 2),
        slotBytes,
        section.param(2, 0, 1) == 1,
        Symbols.restore(section.child(2)));
  }

  /**
   * Returns a key's bucket, above a byte that orders the keys in it and tells most of them apart.
   */
  static long spot(long hash, long buckets) {
    return Mix.reduce(hash, buckets << Byte.SIZE);
  }

  static int checksum(CRC32C crc, byte[] bytes, int from, int to, long bucket) {
    crc.reset();
    crc.update(bytes, from, to - from);
    return (int) (crc.getValue() ^ bucket);
  }

  /**
   * Returns where the overflow of a bucket ends, given where its records do. Its checksum comes
   * last.
   */
  static int paddedEnd(int end) {
    return (end + Integer.BYTES + 7) & -Long.BYTES;
  }

  @Override
  public Section filter() {
    return section.child(0);
  }

  @Override
  public Cursor all() {
    return new Pass();
  }

  @Override
  public Finder finder() {
    return new Lookup();
  }

  /** Walks the records of one bucket at a time. */
  private abstract class Walker extends Cursor {
    final Content slots = section.content();
    final Content overflow = section.child(1).content();
    final long buckets = slots.length() * Long.BYTES / slotBytes;

    /** The slot, and then its overflow. */
    ByteBuffer buffer = ByteBuffer.allocate(slotBytes + slotBytes / 2).order(LITTLE_ENDIAN);

    byte[] records = buffer.array();
    long bucket = -1;
    int position;
    int end;

    /** How much of the buffer has been read. */
    private int filled;

    /** Fills the rest of the buffer from this word of the overflow on. */
    abstract void readOverflow(long word);

    /** Starts on the slot that has been read. */
    final void enter() {
      int size = buffer.getInt(LENGTH);
      SortedTable.check(size >= 0 && size <= MAX_BUCKET_BYTES);
      position = RECORDS;
      end = RECORDS + size;
      filled = Math.min(end, slotBytes);
      place = (bucket << NUMBER_BITS) - 1;
    }

    final int nextByte() {
      if (position >= filled) {
        fillUpTo(position + 1L);
      }
      return records[position++];
    }

    private int nextNumber() {
      int last = nextByte();
      long value = last & 0x7F;
      for (int shift = 7; last < 0; shift += 7) {
        last = nextByte();
        value |= (last & 0x7FL) << shift;
        SortedTable.check(shift < Integer.SIZE && value <= Integer.MAX_VALUE);
      }
      return (int) value;
    }

    private void fillUpTo(long needed) {
      long word = buffer.getLong(OVERFLOW_WORD);
      int size = paddedEnd(end);
      SortedTable.check(
          needed <= end
              && word >= 0
              && word <= overflow.length() - (size - slotBytes) / Long.BYTES);
      if (size > records.length) {
        records = Arrays.copyOf(records, size);
        buffer = ByteBuffer.wrap(records).order(LITTLE_ENDIAN);
      }
      buffer.limit(size).position(slotBytes);
      readOverflow(word);
      filled = end;
    }

    /**
     * Passes the rest of a record whose first byte has been read, and decodes its key if asked to.
     */
    final void pass(boolean decodes) {
      run = hasRuns ? nextNumber() : 0;
      int size = nextNumber();
      SortedTable.check(size <= end - position);
      if (decodes) {
        if (position + size > filled) {
          fillUpTo((long) position + size);
        }
        symbols.decode(records, position, position + size, this);
      }
      position += size;
      place++;
    }
  }

  private final class Lookup extends Walker implements Finder, BooleanSupplier {
    private final CRC32C crc = new CRC32C();
    private int wanted;

    @Override
    public Cursor seek(long hash) {
      long spot = spot(hash, buckets);
      bucket = spot >>> Byte.SIZE;
      wanted = (int) spot & 0xFF;
      buffer.position(0).limit(slotBytes);
      read(slots, bucket * (slotBytes / Long.BYTES));
      enter();
      return this;
    }

    @Override
    void readOverflow(long word) {
      read(overflow, word);
    }

    private void read(Content content, long word) {
      try {
        if (!content.readPiece(word, buffer, this)) {
          content.checkSameFile();
          SortedTable.check(false);
        }
      } catch (IOException e) {
        throw SortedTable.unavailable(e);
      }
    }

    /** Tells whether what was just read is intact. */
    @Override
    public boolean getAsBoolean() {
      int last = buffer.limit() - Integer.BYTES;
      return last < slotBytes
          ? buffer.getInt(0) == checksum(crc, records, LENGTH, slotBytes, bucket)
          : buffer.getInt(last) == checksum(crc, records, slotBytes, last, bucket);
    }

    @Override
    boolean next() {
      for (int order; position < end && (order = nextByte() & 0xFF) <= wanted; ) {
        pass(order == wanted);
        if (order == wanted) {
          return true;
        }
      }
      return false;
    }

    @Override
    public void prefetch(long[] hashes, int count) {
      for (int i = 0; i < count; i++) {
        hashes[i] = (spot(hashes[i], buckets) >>> Byte.SIZE) * (slotBytes / Long.BYTES);
      }
      slots.prefetch(hashes, count, slotBytes / Long.BYTES);
    }

    @Override
    public void finish() {
      try {
        slots.checkSameFile();
      } catch (IOException e) {
        throw SortedTable.unavailable(e);
      }
    }
  }

  private final class Pass extends Walker {
    private final Window nextSlots = new Window(slots, Window.PASS_BYTES);
    private final Window nextOverflow = new Window(overflow, Window.PASS_BYTES);

    @Override
    void readOverflow(long word) {
      int at = nextOverflow.view(word * Long.BYTES, buffer.remaining());
      buffer.put(nextOverflow.bytes, at, buffer.remaining());
    }

    @Override
    boolean next() {
      while (position == end) {
        if (bucket + 1 == buckets) {
          return false;
        }
        int at = nextSlots.view(++bucket * slotBytes, slotBytes);
        System.arraycopy(nextSlots.bytes, at, records, 0, slotBytes);
        enter();
      }
      nextByte();
      pass(true);
      return true;
    }
  }
}
