package org.bitsieve.internal.segments;

import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.container.Content;
import org.bitsieve.internal.container.Section;

/** The one table of a file of release 0.1 or 0.2. The first change replaces it. */
record OldTable(Section section, long keys, Content data, Content ends) implements SortedTable {
  private static final int MAX_LENGTH_BYTES = 5;
  private static final int BUCKET_BYTES = 1 << 10;

  static OldTable restore(Section root) {
    Section data = root.child(1).expect("keys", 0);
    Content ends = data.child(0).expect("ends", 0).content();
    data.check(ends.length() > 0, "index");
    long keys = root.param(0, 0, data.content().length() * Long.BYTES);
    return new OldTable(root, keys, data.content(), ends);
  }

  @Override
  public Section filter() {
    return section.child(0);
  }

  @Override
  public Cursor all() {
    Walker all = new Walker(Window.PASS_BYTES);
    all.end = all.bucketEnds.word(ends.length() - 1);
    return all;
  }

  @Override
  public Finder finder() {
    return new Walker(BUCKET_BYTES);
  }

  private final class Walker extends Cursor implements Finder {
    private final Window bucketEnds = new Window(ends, 2 * Long.BYTES);
    private final Window window;
    private long position;
    private long end;

    Walker(int ahead) {
      window = new Window(data, ahead);
    }

    @Override
    public Cursor seek(long hash) {
      long bucket = Mix.reduce(hash, ends.length());
      position = bucket == 0 ? 0 : bucketEnds.word(bucket - 1);
      end = bucketEnds.word(bucket);
      return this;
    }

    @Override
    boolean next() {
      if (position == end) {
        return false;
      }
      long value = 0;
      for (int count = 0, last = -1; last < 0; count++) {
        SortedTable.check(count < MAX_LENGTH_BYTES && position < end);
        int at = window.view(position++, 1);
        last = window.bytes[at];
        value |= (last & 0x7FL) << (7 * count);
      }
      SortedTable.check(value <= Math.min(end - position, Integer.MAX_VALUE));
      length = (int) value;
      offset = window.view(position, length);
      bytes = window.bytes;
      position += length;
      return true;
    }
  }
}
