package org.bitsieve.internal.segments;

import java.util.stream.Stream;
import org.bitsieve.internal.container.Parts;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.Words;

/** A table, with its filter and its marks. Immutable and thread-safe. */
record IndexSegment(SortedTable table, TableFilter filter, Marks marks) {

  /** A table is written anew once one in so many of its keys has left the set. */
  private static final int KEYS_PER_DEAD = 4;

  IndexSegment(SortedTable table, Marks marks) {
    this(table, new TableFilter(table.filter()), marks);
  }

  static IndexSegment restore(Section tablePart, Section marksPart) {
    SortedTable table = SlotTable.restore(Parts.rootOf(tablePart));
    return new IndexSegment(table, Marks.restore(Parts.rootOf(marksPart), table.keys()));
  }

  static IndexSegment restoreOld(Section root) {
    SortedTable table = OldTable.restore(root);
    return new IndexSegment(
        table, Marks.of(new long[] {Marks.NO_TIME}, new long[] {table.keys()}, Words.NONE));
  }

  Stream<Section> parts() {
    return Stream.of(Parts.of(table.section()), Parts.of(marks.section));
  }

  /** Returns the number of its keys that are in the set. */
  long keys() {
    return marks.keys;
  }

  boolean hasDeadKeys() {
    return keys() < table.keys();
  }

  boolean isOld() {
    return table instanceof OldTable;
  }

  boolean needsRewriting() {
    return isOld() || KEYS_PER_DEAD * (table.keys() - keys()) >= table.keys();
  }

  IndexSegment with(Marks others) {
    return new IndexSegment(table, filter, others);
  }
}
