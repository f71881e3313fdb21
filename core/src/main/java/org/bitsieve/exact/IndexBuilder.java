package org.bitsieve.exact;

import java.io.IOException;
import java.util.Arrays;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.base.OneUse;
import org.bitsieve.internal.base.RadixSort;
import org.bitsieve.internal.base.Share;
import org.bitsieve.internal.disk.BlockFile;
import org.bitsieve.internal.disk.DistinctHashes;
import org.bitsieve.internal.disk.Run;
import org.bitsieve.internal.keys.KeyBatches;
import org.bitsieve.internal.segments.SegmentWriter;
import org.bitsieve.internal.segments.Segments;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/** Builds an {@link ExactIndex}: partitions the keys by hash, then dedupes and sorts each part. */
final class IndexBuilder implements FilterBuilder<ExactIndex> {
  /*
   * It uses half the budget. A part whose distinct keys do not fit its table is
   * partitioned again by further bits of the hash.
   */
  private static final int MAX_PARTITION_BITS = 56;

  private final KeyHasher options;

  private final KeyHasher hasher;

  private final Workspace half;
  private final BlockFile file;
  private final Pages pages;
  private final Partitions parts;
  private final DistinctHashes distinct = new DistinctHashes();
  private final OneUse use = new OneUse();
  private long count;

  IndexBuilder(KeyHasher options, Workspace workspace) {
    this.options = options;
    hasher = Segments.hasherOfNormal(options);
    half = workspace.withMemory(Share.STAGE.of(workspace.memory()));
    file = Partitions.newFile(half);
    pages = new Pages(half.memory());
    parts = new Partitions(file, half.memory(), 0);
  }

  @Override
  public void add(long[] keys) throws IOException {
    KeyBatches.forEach(
        keys.length,
        (from, count) ->
            add(
                ByteSlices.of(
                    Arrays.stream(keys, from, from + count).mapToObj(Long::toString).toList())));
  }

  @Override
  public void add(ByteSlices keys) throws IOException {
    use.check();
    ByteSlices normal = Records.normalized(options.separate(keys), options);
    Records records = new Records(normal, normal, hasher);
    distinct.add(records.hashes, normal.size());
    synchronized (this) {
      // The order of arrival is of no account, but places must not go back.
      records.startAt(count, 0);
      count += normal.size();
      for (int i = 0; i < normal.size(); i++) {
        parts.add(records, i);
      }
    }
  }

  @Override
  public synchronized ExactIndex finish() throws IOException {
    use.finish();
    try (SegmentWriter out = new SegmentWriter(distinct.bound(), half)) {
      write(parts, out);
      return new ExactIndex(out.finish(options));
    }
  }

  private void write(Partitions from, SegmentWriter out) throws IOException {
    for (int part = 0; part < from.count(); part++) {
      int used = from.usedBits();
      // Keys that share nearly all of a hash cannot be partitioned, so they are held whatever they
      // take.
      KeyTable table =
          new KeyTable(
              pages, used > MAX_PARTITION_BITS ? Long.MAX_VALUE : Share.STAGE.of(half.memory()), 1);
      Partitions rest = new Partitions(file, Share.STAGE.of(half.memory()), used);
      if (load(from.get(part), table, rest)) {
        writeSorted(table, used, out);
        table.release();
      } else {
        write(rest, out);
      }
    }
  }

  /** Reads a part into the table; or, if it does not fit, into {@code rest}, and returns false. */
  private boolean load(Run part, KeyTable table, Partitions rest) throws IOException {
    boolean[] fits = {true};
    Records.readAll(
        part,
        hasher,
        records -> {
          ByteSlices keys = records.keys;
          for (int i = 0; i < keys.size(); i++) {
            if (fits[0]
                && !hold(table, records.hashes[i], keys.data(), keys.offset(i), keys.length(i))) {
              fits[0] = false;
              moveOut(table, rest);
            }
            if (!fits[0]) {
              rest.add(records, i);
            }
          }
        });
    return fits[0];
  }

  private static boolean hold(KeyTable table, long hash, byte[] key, int offset, int length) {
    // A part's hashes share their top bits, by which the table would place them all together.
    long remixed = Mix.scramble(hash);
    if (table.find(remixed, key, offset, length) != KeyTable.ABSENT) {
      return true;
    }
    int entry = table.add(remixed, key, offset, length, 0);
    if (entry != KeyTable.ABSENT) {
      table.setWord(entry, 0, hash);
    }
    return entry != KeyTable.ABSENT;
  }

  private void moveOut(KeyTable table, Partitions rest) throws IOException {
    ByteSlices one = new ByteSlices(new byte[0]);
    table.forEach(
        entry -> {
          one.reset(table.page(entry));
          one.add(table.keyOffset(entry), table.keyLength(entry));
          rest.add(new Records(one, one, hasher), 0);
        });
    table.release();
  }

  private static void writeSorted(KeyTable table, int usedBits, SegmentWriter out)
      throws IOException {
    int[] entries = sort(table, usedBits);
    for (int from = 0; from < entries.length; from += KeyTable.STEP) {
      int to = Math.min(entries.length, from + KeyTable.STEP);
      table.prefetchEntries(entries, from, to);
      for (int i = from; i < to; i++) {
        int entry = entries[i];
        out.add(
            table.word(entry, 0),
            table.page(entry),
            table.keyOffset(entry),
            table.keyLength(entry),
            0);
      }
    }
  }

  private static int[] sort(KeyTable table, int usedBits) throws IOException {
    // Each word is 32 bits of the hash, after those that the part shares, and then the entry.
    long[] words = new long[table.size()];
    int[] size = {0};
    table.forEach(
        entry ->
            words[size[0]++] =
                ((table.word(entry, 0) << usedBits ^ Long.MIN_VALUE) & -1L << Integer.SIZE)
                    | Integer.toUnsignedLong(entry));
    long[] order = RadixSort.sort(words, words.length, Integer.SIZE);
    int[] entries = new int[order.length];
    for (int from = 0, to; from < order.length; from = to) {
      for (to = from; to < order.length && (order[to] ^ order[from]) >>> Integer.SIZE == 0; to++) {
        entries[to] = (int) order[to];
      }
      if (to - from > 1) {
        sortTies(table, entries, from, to);
      }
    }
    return entries;
  }

  /** Orders by the whole hash and then the bytes, so that the file is the same at every budget. */
  private static void sortTies(KeyTable table, int[] entries, int from, int to) {
    int[] sorted =
        Arrays.stream(entries, from, to)
            .boxed()
            .sorted(
                (a, b) -> {
                  int byHash = Long.compareUnsigned(table.word(a, 0), table.word(b, 0));
                  return byHash != 0
                      ? byHash
                      : Arrays.compareUnsigned(
                          table.page(a),
                          table.keyOffset(a),
                          table.tailOffset(a),
                          table.page(b),
                          table.keyOffset(b),
                          table.tailOffset(b));
                })
            .mapToInt(Integer::intValue)
            .toArray();
    System.arraycopy(sorted, 0, entries, from, sorted.length);
  }

  @Override
  public void close() throws IOException {
    use.close();
    file.close();
  }
}
