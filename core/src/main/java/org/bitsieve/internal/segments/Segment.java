package org.bitsieve.internal.segments;

import java.util.List;
import org.bitsieve.internal.container.Parts;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.Words;
import org.bitsieve.store.Workspace;

/** A table, with its filter and its marks. Immutable and thread-safe. */
record Segment(Table table, TableFilter filter, Marks marks) {
  private static final String TYPE = "segment";

  /** A table is written anew once one in so many of its keys has left the set. */
  private static final int KEYS_PER_DEAD = 4;

  Segment(Table table, Marks marks, Workspace workspace) {
    this(table, new TableFilter(table.filter(), workspace), marks);
  }

  static Segment restore(Section section, Workspace workspace) {
    Table table = SlotTable.restore(Parts.rootOf(section.expect(TYPE, 0).child(0)));
    return new Segment(
        table, Marks.restore(Parts.rootOf(section.child(1)), table.keys()), workspace);
  }

  static Segment restoreOld(Section root, Workspace workspace) {
    Table table = OldTable.restore(root);
    return new Segment(
        table,
        Marks.of(new long[] {Marks.NO_TIME}, new long[] {table.keys()}, Words.NONE),
        workspace);
  }

  Section section() {
    return Section.of(TYPE, List.of(Parts.of(table.section()), Parts.of(marks.section)));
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

  Segment with(Marks others) {
    return new Segment(table, filter, others);
  }
}
