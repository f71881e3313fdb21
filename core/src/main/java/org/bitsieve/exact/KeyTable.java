package org.bitsieve.exact;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.bitsieve.internal.base.Share;
import org.bitsieve.key.ByteSlices;

/**
 * An exact table of keys within a budget, each with a fixed number of words and a tail of bytes.
 * One thread changes it, and any may call {@link #findAll}.
 */
final class KeyTable {
  /*
   * Entries lie end to end in pages, in the order they came: the two lengths, the words, the key and
   * the tail. A slot holds the top half of a key's hash and its entry's address, so a probe seldom
   * reads a wrong entry and growing reads none.
   */
  static final int ABSENT = 0;

  /** The keys whose cache misses are overlapped. */
  static final int STEP = 256;

  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);
  private static final int OFFSET_BITS = 22;
  private static final int MAX_PAGES = 1 << (Integer.SIZE - OFFSET_BITS);
  private static final int MAX_SLOTS = 1 << 30;
  private static final long TAG = 0xFFFFFFFF00000000L;

  interface Visitor {
    void visit(int entry) throws IOException;
  }

  private final Pages source;
  private final long budget;
  private final int keyStart;
  private long[] slots;
  private volatile Snapshot published = Snapshot.EMPTY;
  private int lastEntry;
  private int size;

  /** Page 0 is never used, so that no address is {@link #ABSENT}. */
  private byte[][] pages = {{0}};

  private int[] pageEnds = {0};
  private int lastPage;
  private long pageBytes;

  /** Keeps the JIT from dropping the loads that fetch lines ahead of their use. */
  @SuppressWarnings("unused")
  private long fetched;

  KeyTable(Pages source, long budget, int words) {
    this.source = source;
    this.budget = budget;
    keyStart = Long.BYTES * (1 + words);
    slots = source.takeSlots(Share.SLOTS.of(budget));
  }

  int size() {
    return size;
  }

  /** Lets {@link #findAll} see the keys that have been added. */
  void publish() {
    if (published.size != size) {
      published = new Snapshot(slots, pages, size, lastEntry);
    }
  }

  /**
   * Looks a batch up among the published keys, from any thread, and returns how many those are.
   * Each step is a loop of its own, so that its cache misses overlap.
   */
  int findAll(long[] hashes, ByteSlices keys, int[] entries) {
    Snapshot seen = published;
    int[] candidates = new int[STEP + 1];
    for (int from = 0; from < keys.size(); from += STEP) {
      int to = Math.min(from + STEP, keys.size());
      long sum = touch(seen.slots, hashes, from, to);
      int count = seen.match(hashes, from, to, entries, candidates);
      sum += seen.touchEntries(entries, candidates, count);
      for (int c = 0; c < count; c++) {
        int i = candidates[c];
        entries[i] =
            find(
                seen.slots,
                seen.pages,
                seen.lastEntry,
                hashes[i],
                keys.data(),
                keys.offset(i),
                keys.length(i));
      }
      candidates[STEP] = (int) sum;
    }
    return seen.size;
  }

  /** Brings into the cache the slots of those hashes that have no entry yet. */
  void prefetch(long[] hashes, int[] entries, int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      // The others read slot 0, which costs less than a branch.
      sum += slots[home(slots, hashes[i]) & ((entries[i] != ABSENT ? 1 : 0) - 1)];
    }
    fetched = sum;
  }

  /** Brings some entries into the cache. They may be {@link #ABSENT}. */
  void prefetchEntries(int[] entries, int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      sum += touchEntry(pages, entries[i]);
    }
    fetched = sum;
  }

  private static int touchEntry(byte[][] pages, int entry) {
    byte[] page = pages[entry >>> OFFSET_BITS];
    return page[start(entry)] + page[Math.min(start(entry) + 63, page.length - 1)];
  }

  private static long touch(long[] slots, long[] hashes, int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      sum += slots[home(slots, hashes[i])];
    }
    return sum;
  }

  private static int home(long[] slots, long hash) {
    return (int) (((hash >>> Integer.SIZE) * slots.length) >>> Integer.SIZE);
  }

  /** Returns the key's entry, or {@link #ABSENT}. */
  int find(long hash, byte[] key, int offset, int length) {
    return find(slots, pages, lastEntry, hash, key, offset, length);
  }

  private int find(
      long[] in, byte[][] of, int upTo, long hash, byte[] key, int offset, int length) {
    for (int i = home(in, hash); in[i] != 0; i = (i + 1) & (in.length - 1)) {
      int entry = (int) in[i];
      if (matches(in[i], hash, upTo)) {
        byte[] page = of[entry >>> OFFSET_BITS];
        int at = keyOffset(entry);
        if (Arrays.equals(
            page, at, at + (int) INTS.get(page, start(entry)), key, offset, offset + length)) {
          return entry;
        }
      }
    }
    return ABSENT;
  }

  private static boolean matches(long slot, long hash, int upTo) {
    return ((slot ^ hash) & TAG) == 0 && Integer.compareUnsigned((int) slot, upTo) <= 0;
  }

  /** Addresses only rise, so a reader passes over the entries that came after its snapshot. */
  @SuppressWarnings("ArrayRecordComponent") // The arrays are shared with the writer on purpose.
  private record Snapshot(long[] slots, byte[][] pages, int size, int lastEntry) {
    static final Snapshot EMPTY = new Snapshot(new long[1], new byte[0][], 0, ABSENT);

    /** Sets each hash's likely entry, and lists the hashes that have one. Returns how many. */
    int match(long[] hashes, int from, int to, int[] entries, int[] candidates) {
      int count = 0;
      for (int i = from; i < to; i++) {
        entries[i] = firstWithTag(hashes[i]);
        candidates[count] = i;
        count += entries[i] != ABSENT ? 1 : 0;
      }
      return count;
    }

    long touchEntries(int[] entries, int[] candidates, int count) {
      long sum = 0;
      for (int c = 0; c < count; c++) {
        sum += touchEntry(pages, entries[candidates[c]]);
      }
      return sum;
    }

    private int firstWithTag(long hash) {
      for (int i = home(slots, hash); slots[i] != 0; i = (i + 1) & (slots.length - 1)) {
        if (matches(slots[i], hash, lastEntry)) {
          return (int) slots[i];
        }
      }
      return ABSENT;
    }
  }

  /**
   * Adds a key that is absent, with room for a tail, and returns its entry; or returns {@link
   * #ABSENT} if the budget is spent. An empty table takes any key.
   */
  int add(long hash, byte[] key, int offset, int length, int tailLength) {
    int bytes = entryBytes(length, tailLength);
    boolean needsPage = bytes > pages[lastPage].length - pageEnds[lastPage];
    if ((size >= slots.length / 2 && !growSlots()) || (needsPage && !addPage(bytes))) {
      return ABSENT;
    }
    byte[] page = pages[lastPage];
    int start = pageEnds[lastPage];
    pageEnds[lastPage] += bytes;
    INTS.set(page, start, length);
    INTS.set(page, start + Integer.BYTES, tailLength);
    System.arraycopy(key, offset, page, start + keyStart, length);
    int entry = lastPage << OFFSET_BITS | start >>> 3;
    place((hash & TAG) | Integer.toUnsignedLong(entry));
    size++;
    lastEntry = entry;
    return entry;
  }

  private int entryBytes(int keyLength, int tailLength) {
    return (keyStart + keyLength + tailLength + 7) & -8;
  }

  private void place(long slot) {
    int i = home(slots, slot);
    while (slots[i] != 0) {
      i = (i + 1) & (slots.length - 1);
    }
    slots[i] = slot;
  }

  /** Doubles the slots if both arrays fit, and tells whether there is room for another key. */
  private boolean growSlots() {
    if (slots.length == MAX_SLOTS || pageBytes + 3L * slots.length * Long.BYTES > budget) {
      return size < slots.length - slots.length / 4;
    }
    long[] old = slots;
    slots = new long[2 * old.length];
    for (long slot : old) {
      if (slot != 0) {
        place(slot);
      }
    }
    return true;
  }

  private boolean addPage(int bytes) {
    long needed =
        pageBytes + Math.max(bytes, source.pageBytes()) + (long) slots.length * Long.BYTES;
    if (size > 0 && (needed > budget || lastPage + 1 == MAX_PAGES)) {
      return false;
    }
    if (++lastPage == pages.length) {
      pages = Arrays.copyOf(pages, 2 * lastPage);
      pageEnds = Arrays.copyOf(pageEnds, 2 * lastPage);
    }
    pages[lastPage] = source.take(bytes, pageBytes);
    pageBytes += pages[lastPage].length;
    return true;
  }

  byte[] page(int entry) {
    return pages[entry >>> OFFSET_BITS];
  }

  private static int start(int entry) {
    return (entry & ((1 << OFFSET_BITS) - 1)) << 3;
  }

  int keyOffset(int entry) {
    return start(entry) + keyStart;
  }

  int keyLength(int entry) {
    return (int) INTS.get(page(entry), start(entry));
  }

  int tailOffset(int entry) {
    return keyOffset(entry) + keyLength(entry);
  }

  int tailLength(int entry) {
    return (int) INTS.get(page(entry), start(entry) + Integer.BYTES);
  }

  /** A word holds garbage until it is set. */
  long word(int entry, int index) {
    return (long) LONGS.get(page(entry), start(entry) + Long.BYTES * (1 + index));
  }

  void setWord(int entry, int index, long value) {
    LONGS.set(page(entry), start(entry) + Long.BYTES * (1 + index), value);
  }

  /** Visits the entries in the order they were added. */
  void forEach(Visitor visitor) throws IOException {
    for (int page = 1; page <= lastPage; page++) {
      for (int start = 0; start < pageEnds[page]; ) {
        int entry = page << OFFSET_BITS | start >>> 3;
        visitor.visit(entry);
        start += entryBytes(keyLength(entry), tailLength(entry));
      }
    }
  }

  /** Hands the pages back. The table is of no use afterwards. */
  void release() {
    for (int page = 1; page <= lastPage; page++) {
      source.give(pages[page]);
    }
    // The next table is likely to be of this one's size, and would only waste time on sparse slots.
    if (size >= slots.length / 8) {
      source.giveSlots(slots);
    }
    pages = new byte[0][];
    slots = new long[0];
    published = Snapshot.EMPTY;
    lastPage = 0;
  }
}
