package org.bitsieve.cuckoo;

import java.util.List;
import org.bitsieve.filter.Health;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.container.Content;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.filter.Batch;
import org.bitsieve.internal.filter.Outcome;
import org.bitsieve.internal.growing.Evictions;
import org.bitsieve.internal.growing.FixedTable;
import org.bitsieve.internal.growing.Overflow;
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

  /** Keys that crowd one place make a growing filter grow, where a fixed one must stash them. */
  private static final int MAX_STASH_BEFORE_GROWTH = 16;

  private final Geometry geometry;
  private final boolean grows;
  private final Workspace workspace;

  private final Lookups slots;
  private final Evictions evictions;
  private final Overflow overflow;

  private long keys;
  private long duplicateSlots;

  CuckooTable(Geometry geometry, Words words, boolean grows, Workspace workspace) {
    this.grows = grows;
    this.workspace = workspace;
    this.geometry = geometry;
    slots = new Lookups(geometry, words);
    overflow = slots.overflow;
    evictions = new Evictions(geometry, slots, this::giveUpDuplicate);
  }

  private static long id(long firstWindow, long fingerprint) {
    return Mix.draw(Mix.scramble(fingerprint), firstWindow);
  }

  private boolean isStashed(long hash) {
    return overflow.stashed() > 0
        && overflow.isStashed(id(geometry.window(hash), geometry.fingerprint(hash)));
  }

  @Override
  public boolean contains(long hash) {
    return overflow.stashed() == 0 ? slots.inSlots(hash) : (slots.inSlots(hash) || isStashed(hash));
  }

  @Override
  public void contains(Batch batch) {
    slots.contains(batch);
    for (int i = 0; overflow.stashed() > 0 && i < batch.count; i++) {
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
        overflow.addCopy(id(first, fingerprint));
      }
      return Outcome.PRESENT;
    }
    if (keys >= geometry.limit()) {
      return Outcome.REFUSED;
    }
    if (!evictions.insert(first, second, fingerprint)) {
      if (keys >= geometry.capacity() || (grows && overflow.stashed() >= MAX_STASH_BEFORE_GROWTH)) {
        return Outcome.REFUSED;
      }
      overflow.stash(id(first, fingerprint));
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
    overflow.addCopy(id(firstWindow, fingerprint));
    return true;
  }

  @Override
  public long count(long hash) {
    long fingerprint = geometry.fingerprint(hash);
    long first = geometry.window(hash);
    int found = slots.find(first, geometry.secondWindow(first, fingerprint), fingerprint);
    return Integer.bitCount(found)
        + (isStashed(hash) ? 1 : 0)
        + overflow.copies(id(first, fingerprint));
  }

  /** Removes a copy of a key that is present; counted ones first, as readers do not see those. */
  @Override
  public void remove(long hash) {
    makeWritable();
    long fingerprint = geometry.fingerprint(hash);
    long first = geometry.window(hash);
    long second = geometry.secondWindow(first, fingerprint);
    long id = id(first, fingerprint);
    if (overflow.removeCopy(id)) {
      return;
    }
    int found = slots.find(first, second, fingerprint);
    if (found == 0) {
      overflow.unstash(id);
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
    copy.overflow.copy(overflow);
    copy.keys = keys;
    copy.duplicateSlots = duplicateSlots;
    return copy;
  }

  /**
   * Reserves space for the duplicates that occur by chance, so that a file has its planned size.
   */
  private static long overflowWords(Geometry geometry) {
    return 16 + (long) (expectedDuplicateSlots(geometry) * geometry.rate(geometry.capacity()));
  }

  static Section planned(Geometry geometry) {
    Section side =
        new Overflow().section(overflowWords(geometry), /* outline= */ true, Workspace.defaults());
    return section(geometry, Content.planned(geometry.words()), 0, 0, side);
  }

  @Override
  public List<Section> sections(boolean outline) {
    Section side = overflow.section(overflowWords(geometry), outline, workspace);
    return List.of(section(geometry, slots.words(), keys, duplicateSlots, side));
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
    table.overflow.restore(section.child(0), 1 << 30);
    return table;
  }
}
