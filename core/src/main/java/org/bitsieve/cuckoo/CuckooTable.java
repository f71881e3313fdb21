package org.bitsieve.cuckoo;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.bitsieve.filter.Health;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.container.Content;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.filter.Batch;
import org.bitsieve.internal.filter.Outcome;
import org.bitsieve.internal.growing.Evictions;
import org.bitsieve.internal.growing.FixedTable;
import org.bitsieve.internal.growing.Slots;
import org.bitsieve.store.Workspace;

/**
 * The fixed table of a cuckoo filter: a multiset of fingerprints. Any readers, and one writer at a
 * time.
 */
final class CuckooTable implements FixedTable {
  /*
   * A key's first copy takes a slot; or, if there is no way to one and the table is within its
   * capacity, a place in the stash. A second copy, which is often just another key with the same
   * fingerprint, takes a slot while there is one to spare. All further copies are only counted.
   */
  private static final String TYPE = "slots";
  private static final String SIDE = "copies";

  /** Keys that crowd one place make a growing filter grow, where a fixed one must stash them. */
  private static final int MAX_STASH_BEFORE_GROWTH = 16;

  private final Geometry geometry;
  private final boolean grows;
  private final Workspace workspace;

  private final Lookups slots;
  private final Evictions evictions;
  private final Map<Long, Long> counted = new HashMap<>();

  /** Sorted, and replaced whole. It is nearly always empty. */
  private volatile long[] stash = {};

  private long keys;
  private long duplicateSlots;

  CuckooTable(Geometry geometry, Words words, boolean grows, Workspace workspace) {
    this.grows = grows;
    this.workspace = workspace;
    this.geometry = geometry;
    slots = new Lookups(geometry, words);
    evictions = new Evictions(geometry, slots, this::giveUpDuplicate);
  }

  private static long id(long firstWindow, long fingerprint) {
    return Mix.draw(Mix.scramble(fingerprint), firstWindow);
  }

  private boolean isStashed(long hash) {
    long[] now = stash;
    return now.length > 0
        && Arrays.binarySearch(now, id(geometry.window(hash), geometry.fingerprint(hash))) >= 0;
  }

  @Override
  public boolean contains(long hash) {
    return stash.length == 0 ? slots.contains(hash) : (slots.contains(hash) || isStashed(hash));
  }

  @Override
  public void contains(Batch batch) {
    slots.contains(batch);
    for (int i = 0; stash.length > 0 && i < batch.count; i++) {
      batch.answers[i] |= isStashed(batch.hashes[i]);
    }
  }

  private void makeWritable() {
    if (!slots.words().isWritable()) {
      slots.moveTo(slots.words().copyFields(workspace));
    }
  }

  @Override
  public int add(Batch batch) {
    slots.fetch(batch);
    for (int i = 0; i < batch.count; i++) {
      Outcome outcome = add(batch.hashes[i]);
      if (outcome == Outcome.REFUSED) {
        return i;
      }
      batch.answers[i] = outcome == Outcome.NEW;
    }
    return batch.count;
  }

  @Override
  public Outcome add(long hash) {
    makeWritable();
    long fingerprint = geometry.fingerprint(hash);
    long first = geometry.window(hash);
    long second = geometry.secondWindow(first, fingerprint);
    int found = slots.find(first, second, fingerprint);
    if (found != 0 || isStashed(hash)) {
      if (Integer.bitCount(found) == 1
          && hasSlotForDuplicate()
          && evictions.insert(first, second, fingerprint)) {
        duplicateSlots++;
      } else {
        counted.merge(id(first, fingerprint), 1L, Long::sum);
      }
      return Outcome.PRESENT;
    }
    if (keys >= geometry.limit()) {
      return Outcome.REFUSED;
    }
    if (!evictions.insert(first, second, fingerprint)) {
      if (keys >= geometry.capacity() || (grows && stash.length >= MAX_STASH_BEFORE_GROWTH)) {
        return Outcome.REFUSED;
      }
      stash =
          LongStream.concat(LongStream.of(stash), LongStream.of(id(first, fingerprint)))
              .sorted()
              .toArray();
    }
    keys++;
    return Outcome.NEW;
  }

  private boolean hasSlotForDuplicate() {
    return duplicateSlots < expectedDuplicateSlots(geometry)
        || keys + duplicateSlots < geometry.capacity();
  }

  /** Bounds the keys that share a fingerprint and a window by chance. */
  private static long expectedDuplicateSlots(Geometry geometry) {
    return 8 + (long) (geometry.capacity() * geometry.rate(geometry.capacity()));
  }

  private boolean giveUpDuplicate(long firstWindow, long fingerprint) {
    if (duplicateSlots <= expectedDuplicateSlots(geometry)) {
      return false;
    }
    duplicateSlots--;
    counted.merge(id(firstWindow, fingerprint), 1L, Long::sum);
    return true;
  }

  @Override
  public long count(long hash) {
    long fingerprint = geometry.fingerprint(hash);
    long first = geometry.window(hash);
    int found = slots.find(first, geometry.secondWindow(first, fingerprint), fingerprint);
    return Integer.bitCount(found)
        + (isStashed(hash) ? 1 : 0)
        + counted.getOrDefault(id(first, fingerprint), 0L);
  }

  /** Removes a copy of a key that is present; counted ones first, as readers do not see those. */
  @Override
  public void remove(long hash) {
    makeWritable();
    long fingerprint = geometry.fingerprint(hash);
    long first = geometry.window(hash);
    long second = geometry.secondWindow(first, fingerprint);
    long id = id(first, fingerprint);
    if (counted.containsKey(id)) {
      counted.computeIfPresent(id, (key, copies) -> copies == 1 ? null : copies - 1);
      return;
    }
    int found = slots.find(first, second, fingerprint);
    if (found == 0) {
      stash = LongStream.of(stash).filter(other -> other != id).toArray();
    } else {
      slots.replace(Slots.slot(first, second, Integer.numberOfTrailingZeros(found)), 0);
    }
    if (Integer.bitCount(found) > 1) {
      duplicateSlots--;
    } else {
      keys--;
    }
  }

  @Override
  public long maxKeysForSortedInsert() {
    return slots.words().writesToHeap(workspace) ? 0 : geometry.capacity() - keys;
  }

  @Override
  public Health health() {
    return new Health(keys, geometry.capacity(), slots.words().heapBytes(), 0, geometry.rate(keys));
  }

  @Override
  public CuckooTable copy() {
    CuckooTable copy =
        new CuckooTable(geometry, slots.words().copyFields(workspace), grows, workspace);
    copy.counted.putAll(counted);
    copy.stash = stash;
    copy.keys = keys;
    copy.duplicateSlots = duplicateSlots;
    return copy;
  }

  /**
   * Reserves space for the duplicates that occur by chance, so that a file has its planned size.
   */
  private static long sideWords(Geometry geometry, long needed) {
    return Math.max(
        needed,
        16 + (long) (expectedDuplicateSlots(geometry) * geometry.rate(geometry.capacity())));
  }

  static Section planned(Geometry geometry) {
    Section side = Section.of(SIDE, Content.planned(sideWords(geometry, 0)), 0, 0);
    return section(geometry, Content.planned(geometry.words()), 0, 0, side);
  }

  @Override
  public List<Section> sections(boolean outline) {
    long length = sideWords(geometry, stash.length + 2L * counted.size());
    Section side =
        Section.of(
            SIDE,
            outline ? Content.planned(length) : listCopies(length),
            stash.length,
            counted.size());
    return List.of(section(geometry, slots.words(), keys, duplicateSlots, side));
  }

  private Words listCopies(long length) {
    Words side = Words.allocate(length, workspace);
    side.write(0, stash, 0, stash.length);
    long at = stash.length;
    for (long id : counted.keySet().stream().mapToLong(Long::longValue).sorted().toArray()) {
      side.set(at++, id);
      side.set(at++, counted.getOrDefault(id, 0L));
    }
    return side;
  }

  private static Section section(
      Geometry geometry, Content slots, long keys, long duplicateSlots, Section side) {
    List<Long> params =
        List.of(
            geometry.capacity(),
            geometry.windows(),
            (long) geometry.width(),
            (long) geometry.extraBits(),
            keys,
            duplicateSlots);
    return new Section(TYPE, params, slots, List.of(side));
  }

  static CuckooTable restore(Section section, boolean grows, Workspace workspace) {
    long windows = section.expect(TYPE, 6).param(1, 4, Geometry.MAX_WINDOWS);
    int width = (int) section.param(2, Geometry.MIN_WIDTH, Geometry.MAX_WIDTH);
    Geometry geometry =
        new Geometry(
            section.param(0, 1, windows),
            windows,
            width,
            (int) section.param(3, 0, width - Geometry.MIN_WIDTH));
    section.check(section.words().length() == geometry.words(), "length");
    CuckooTable table = new CuckooTable(geometry, section.words(), grows, workspace);
    table.keys = section.param(4, 0, geometry.limit());
    table.duplicateSlots = section.param(5, 0, table.keys);
    Section side = section.child(0).expect(SIDE, 2);
    Words words = side.words();
    long stashed = side.param(0, 0, Math.min(words.length(), 1 << 30));
    table.stash = LongStream.range(0, stashed).map(words::get).sorted().toArray();
    for (long i = 0, n = side.param(1, 0, (words.length() - stashed) / 2); i < n; i++) {
      long copies = words.get(stashed + 2 * i + 1);
      side.check(copies > 0, "count");
      table.counted.put(words.get(stashed + 2 * i), copies);
    }
    return table;
  }
}
