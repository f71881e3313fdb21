package org.bitsieve.parquet;

import static org.bitsieve.parquet.ParquetFiles.check;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Writes a column chunk again with only some of its rows, page by page. Nothing of a dropped row
 * stays behind, not even in the dictionary or the statistics.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here starts where its array does.
final class ChunkFilter {
  /*
   * The dictionary comes first, but only the last page shows which of its words are still used. So a
   * first attempt takes all to be. If they are not, a second has just those, in their old order.
   */

  private final Field field;
  private final long[] kept;
  private final long rows;
  private final Buffers buffers;
  private final ChunkOutput out;
  private final Bounds bounds;
  private final Set<Encoding> encodings = EnumSet.of(Encoding.RLE);

  /** The new index of each word, or -1; null in a first attempt. */
  private final int @Nullable [] newIndexes;

  private Values words = Values.NONE;
  private boolean[] isUsed = {};
  private int[] copiedWords = {};
  private boolean hasSkipped;
  private long row;
  private boolean keepsRow;
  private long entries;
  private long values;

  /** {@code kept} has a bit for each row. */
  ChunkFilter(
      Field field,
      long[] kept,
      long rows,
      Buffers buffers,
      ChunkOutput out,
      int @Nullable [] newIndexes) {
    this.field = field;
    this.kept = kept;
    this.rows = rows;
    this.buffers = buffers;
    this.out = out;
    this.newIndexes = newIndexes;
    bounds = new Bounds(field);
  }

  /** Returns the new chunk's description, or null if there must be a second attempt. */
  @Nullable ColumnMetaData run(ChunkPages pages) throws IOException {
    CompressionCodec codec = pages.chunk.getCodec();
    Page dictionary = null;
    while (pages.hasNext()) {
      Page page = pages.next();
      if (page.isDictionary()) {
        check(dictionary == null && row == 0, "a dictionary is out of place");
        dictionary = page;
        copyDictionary(page.decode().values(), codec);
        continue;
      }
      // Plain pages follow a dictionary that grew too large. They can wait for the second attempt.
      hasSkipped |= newIndexes == null && !page.usesDictionary() && hasUnusedWords();
      if (page.entries() > 0 && !hasSkipped) {
        copy(page, codec);
      } else if (page.usesDictionary()) {
        // No writer goes back to its dictionary, but the format allows it.
        Arrays.fill(isUsed, true);
      }
      page.release();
    }
    boolean isDone = newIndexes != null || !(hasSkipped || hasUnusedWords());
    if (isDone) {
      bounds.add(words, copiedWords, copiedWords.length);
    }
    if (dictionary != null) {
      dictionary.release();
    }
    if (!isDone) {
      return null;
    }
    check(row == rows, "its counts of rows differ");
    ColumnMetaData old = pages.chunk;
    return new ColumnMetaData(
            old.getType(), List.copyOf(encodings), old.getPath_in_schema(), codec, entries, 0, 0, 0)
        .setKey_value_metadata(old.getKey_value_metadata())
        .setStatistics(bounds.statistics(entries - values));
  }

  private boolean hasUnusedWords() {
    for (boolean used : isUsed) {
      if (!used) {
        return true;
      }
    }
    return false;
  }

  /** Returns what a second attempt takes. */
  int[] newIndexes() {
    int[] indexes = new int[isUsed.length];
    for (int i = 0, next = 0; i < indexes.length; i++) {
      indexes[i] = isUsed[i] ? next++ : -1;
    }
    return indexes;
  }

  private void copyDictionary(Values all, CompressionCodec codec) throws IOException {
    words = all;
    isUsed = new boolean[all.count];
    int[] chosen = new int[all.count];
    int count = 0;
    for (int i = 0; i < all.count; i++) {
      chosen[count] = i;
      count += newIndexes == null || newIndexes[i] >= 0 ? 1 : 0;
    }
    chosen = Arrays.copyOf(chosen, count);
    copiedWords = chosen;
    if (chosen.length > 0) {
      ByteBuffer plain = buffers.take(all.bytes());
      putPlain(all, chosen, chosen.length, plain);
      encodings.add(Encoding.PLAIN);
      out.addPlain(
          new PageHeader()
              .setType(PageType.DICTIONARY_PAGE)
              .setDictionary_page_header(new DictionaryPageHeader(chosen.length, Encoding.PLAIN)),
          plain,
          codec);
    }
  }

  private void copy(Page page, CompressionCodec codec) throws IOException {
    Page.Content content = page.decode();
    int[] repetitions = content.repetitions();
    int[] definitions = content.definitions();
    int[] chosen = new int[content.count() + Runs.GROUP];
    long before = entries;
    int count =
        repetitions == null && definitions == null
            ? chooseFlat(page.entries(), chosen)
            : choose(page.entries(), repetitions, definitions, chosen);
    int left = (int) (entries - before);
    values += count;
    if (left == 0) {
      return;
    }
    int[] indexes = count == 0 ? null : content.indexes();
    int width = Math.max(1, Runs.widthOf(Math.max(0, words.count - 1)));
    int levelBytes = Runs.maxBytes(left, Runs.widthOf(field.maxLevel()));
    ByteBuffer plain =
        buffers.take(
            2 * levelBytes
                + (indexes == null ? content.values().bytes() : Runs.maxBytes(count, width)));
    putLevels(repetitions, left, field.maxRepetition(), plain);
    putLevels(definitions, left, field.maxLevel(), plain);
    if (indexes == null) {
      bounds.add(content.values(), chosen, count);
      putPlain(content.values(), chosen, count, plain);
    } else {
      lookUp(indexes, chosen, count);
      Runs.encode(chosen, count, width, plain.put((byte) width));
    }
    Encoding encoding = indexes == null ? Encoding.PLAIN : Encoding.RLE_DICTIONARY;
    encodings.add(encoding);
    out.addPlain(
        new PageHeader()
            .setType(PageType.DATA_PAGE)
            .setData_page_header(new DataPageHeader(left, encoding, Encoding.RLE, Encoding.RLE)),
        plain,
        codec);
  }

  /** Lists the kept values of a page that has one for each row, and returns their number. */
  private int chooseFlat(int all, int[] chosen) {
    int count = 0;
    long end = row + all;
    for (long base = row & -Long.SIZE; base < end; base += Long.SIZE) {
      long bits = kept[(int) (base / Long.SIZE)] & -1L << Math.max(0, row - base);
      bits &= end - base < Long.SIZE ? ~(-1L << (end - base)) : -1L;
      for (int first = (int) (base - row); bits != 0; bits &= bits - 1) {
        chosen[count++] = first + Long.numberOfTrailingZeros(bits);
      }
    }
    row += all;
    entries += count;
    return count;
  }

  /** The same for any page. It also moves the levels of the kept entries to the front. */
  private int choose(
      int all, int @Nullable [] repetitions, int @Nullable [] definitions, int[] chosen) {
    int count = 0;
    int left = 0;
    for (int i = 0, value = 0; i < all; i++) {
      if (repetitions == null || repetitions[i] == 0) {
        keepsRow = (kept[(int) (row >>> 6)] >>> row++ & 1) != 0;
      }
      int hasValue = definitions == null || definitions[i] >= field.maxLevel() ? 1 : 0;
      if (repetitions != null) {
        repetitions[left] = repetitions[i];
      }
      if (definitions != null) {
        definitions[left] = definitions[i];
      }
      int keeps = keepsRow ? 1 : 0;
      chosen[count] = value;
      count += keeps & hasValue;
      left += keeps;
      value += hasValue;
    }
    entries += left;
    return count;
  }

  /** Replaces each chosen value by its index in the new dictionary. */
  private void lookUp(int[] indexes, int[] chosen, int count) {
    for (int i = 0; i < count; i++) {
      int index = indexes[chosen[i]];
      isUsed[index] = true;
      chosen[i] = newIndexes == null ? index : newIndexes[index];
    }
  }

  /** With no levels, all are the highest. */
  private static void putLevels(int @Nullable [] levels, int count, int highest, ByteBuffer out) {
    if (highest > 0) {
      int start = out.putInt(0).position();
      if (levels == null) {
        Runs.putRepeat(highest, count, Runs.widthOf(highest), out);
      } else {
        Runs.encode(levels, count, Runs.widthOf(highest), out);
      }
      out.putInt(start - Integer.BYTES, out.position() - start);
    }
  }

  private void putPlain(Values all, int[] chosen, int count, ByteBuffer out) {
    if (field.type() != Type.BOOLEAN) {
      all.put(chosen, count, out);
      return;
    }
    BitSet bits = new BitSet();
    IntStream.range(0, count).filter(i -> all.data[all.offset(chosen[i])] != 0).forEach(bits::set);
    out.put(Arrays.copyOf(bits.toByteArray(), (count + 7) / Byte.SIZE));
  }
}
