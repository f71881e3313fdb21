package org.bitsieve.internal.segments;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.WordsOutput;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.store.Workspace;

/** Writes the slots and the overflow of a {@link SlotTable}, given keys in its order. */
final class SlotWriter implements Closeable {
  /** Fuller slots waste less space, but send more lookups to the overflow. */
  private static final double LOAD = 1.1;

  private static final int MIN_SLOT_BYTES = 128;
  private static final int USUAL_SLOT_BYTES = 256;
  private static final int MAX_KEYS_PER_SLOT = 32;

  /** Longer keys go to the overflow whatever the number of slots, so they get no more slots. */
  private static final int MAX_PLANNED_BYTES = 128;

  private static final int MAX_RECORD_HEAD = 11;

  private final KeyEncoder encoder;
  private final boolean hasRuns;
  private final int slotBytes;
  private final long buckets;
  private final WordsOutput slots;
  private final WordsOutput overflow;
  private final CRC32C crc = new CRC32C();
  private byte[] records = new byte[4 * USUAL_SLOT_BYTES];
  private int end = SlotTable.RECORDS;
  private int inBucket;
  private long bucket;
  private long keys;
  private long digest;

  /** The sample tells what the keys are like, and the capacity is at least their number. */
  SlotWriter(ByteSlices sample, long capacity, boolean hasRuns, Workspace workspace) {
    this.hasRuns = hasRuns;
    encoder = KeyEncoder.learn(sample);
    double sum = 0;
    for (int i = 0; i < sample.size(); i++) {
      sum +=
          Math.min(
              MAX_PLANNED_BYTES, encoder.encode(sample.data(), sample.offset(i), sample.length(i)));
    }
    double perKey = sum / Math.max(1, sample.size()) + (hasRuns ? 3 : 2);
    int fitting = Integer.highestOneBit((int) (MAX_KEYS_PER_SLOT * perKey));
    slotBytes = Math.max(MIN_SLOT_BYTES, Math.min(USUAL_SLOT_BYTES, fitting));
    buckets = 1 + (long) (capacity * perKey / LOAD / (slotBytes - SlotTable.RECORDS));
    slots = new WordsOutput(workspace);
    overflow = new WordsOutput(workspace);
  }

  void add(long hash, byte[] key, int offset, int length, int run) throws IOException {
    long spot = SlotTable.spot(hash, buckets);
    while (bucket < spot >>> Byte.SIZE) {
      endBucket();
    }
    int size = encoder.encode(key, offset, length);
    long needed = (long) end + MAX_RECORD_HEAD + size + 2 * Long.BYTES;
    if (needed > SlotTable.MAX_BUCKET_BYTES || ++inBucket == 1 << SlotTable.NUMBER_BITS) {
      throw new IllegalArgumentException(
          "too many of the keys have nearly the same hash; use another seed");
    }
    if (needed > records.length) {
      records =
          Arrays.copyOf(records, (int) Math.min(SlotTable.MAX_BUCKET_BYTES, needed + needed / 2));
    }
    records[end++] = (byte) spot;
    if (hasRuns) {
      putNumber(run);
    }
    putNumber(size);
    System.arraycopy(encoder.coded, 0, records, end, size);
    end += size;
    keys++;
    digest += Mix.draw(hash, run);
  }

  private void putNumber(int number) {
    for (; number > 0x7F; number >>>= 7) {
      records[end++] = (byte) (number | 0x80);
    }
    records[end++] = (byte) number;
  }

  private void endBucket() throws IOException {
    boolean overflows = end > slotBytes;
    int size = overflows ? SlotTable.paddedEnd(end) : slotBytes;
    Arrays.fill(records, end, size, (byte) 0);
    ByteBuffer out = ByteBuffer.wrap(records).order(LITTLE_ENDIAN);
    out.putInt(SlotTable.LENGTH, end - SlotTable.RECORDS);
    out.putLong(SlotTable.OVERFLOW_WORD, overflows ? overflow.size() / Long.BYTES : 0);
    out.putInt(0, SlotTable.checksum(crc, records, SlotTable.LENGTH, slotBytes, bucket));
    slots.write(records, 0, slotBytes);
    if (overflows) {
      int last = size - Integer.BYTES;
      out.putInt(last, SlotTable.checksum(crc, records, slotBytes, last, bucket));
      overflow.write(records, slotBytes, size - slotBytes);
    }
    end = SlotTable.RECORDS;
    inBucket = 0;
    bucket++;
  }

  SlotTable finish(Section filter) throws IOException {
    while (bucket < buckets) {
      endBucket();
    }
    // The digest gives other keys another header, by which a reader notices an overwritten file.
    List<Long> params = List.of(keys, (long) slotBytes, hasRuns ? 1L : 0L, digest);
    List<Section> children =
        List.of(
            filter, Section.of(SlotTable.OVERFLOW, overflow.finish()), encoder.symbols.section());
    Section section = new Section(SlotTable.TYPE, params, slots.finish(), children);
    return new SlotTable(section, keys, slotBytes, hasRuns, encoder.symbols);
  }

  @Override
  public void close() throws IOException {
    try (slots) {
      overflow.close();
    }
  }
}
