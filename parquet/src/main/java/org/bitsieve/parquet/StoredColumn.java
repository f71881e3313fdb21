package org.bitsieve.parquet;

import static org.bitsieve.parquet.ParquetFiles.check;

import java.io.IOException;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A key's column that the file has. Each page is unpacked by the first batch that needs it. */
final class StoredColumn implements KeyColumn {
  /** Bounds a batch's values, since a dictionary can repeat a long one any number of times. */
  private static final int MAX_BATCH_BYTES = 16 << 20;

  private final ChunkPages pages;
  private final Field field;
  private final KeyText text;
  private @Nullable Values dictionary;
  private int longest;
  private @Nullable PageKeys page;
  private int left;

  StoredColumn(ChunkPages pages, Field field, KeyText text) {
    this.pages = pages;
    this.field = field;
    this.text = text;
  }

  @Override
  public int rowsAtHand() throws IOException {
    while (left == 0) {
      page = null;
      Page next = pages.next();
      if (next.isDictionary()) {
        Values words = text.keysOf(next.decode().values());
        dictionary = words;
        longest = IntStream.range(0, words.count).map(words::length).max().orElse(0);
      } else {
        page = new PageKeys(next, dictionary);
        left = next.entries();
      }
    }
    return Math.min(left, 1 + MAX_BATCH_BYTES / (1 + longest));
  }

  @Override
  public int valuesAtHand() {
    return dictionary != null && page != null && page.page.usesDictionary()
        ? dictionary.count
        : left;
  }

  @Override
  public Rows take(int count) {
    PageKeys keys = Objects.requireNonNull(page);
    left -= count;
    return new Rows(keys, keys.page.entries() - left - count);
  }

  private final class PageKeys implements Keys {
    private final Page page;
    private final @Nullable Values words;
    private @Nullable Cells keys;
    private boolean tried;
    private int released;

    PageKeys(Page page, @Nullable Values words) {
      this.page = page;
      this.words = words;
    }

    @Override
    public synchronized Cells get() throws IOException {
      if (keys == null) {
        check(!tried, "a page cannot be read");
        tried = true;
        keys = keysOf(page.decode());
      }
      return keys;
    }

    private Cells keysOf(Page.Content content) throws IOException {
      int[] indexes = content.indexes();
      int[] levels = content.definitions();
      Values present =
          indexes == null || content.count() == 0
              ? text.keysOf(content.values())
              : Objects.requireNonNull(words, "a dictionary is missing");
      check(
          indexes == null || Runs.areBelow(indexes, content.count(), present.count),
          "a word is not in its dictionary");
      if (levels == null) {
        return new Cells(present, indexes);
      }
      // Each level gives way to its row's index.
      for (int i = 0, next = 0, rows = page.entries(); i < rows; i++) {
        levels[i] = levels[i] < field.maxLevel() ? -1 : indexes == null ? next++ : indexes[next++];
      }
      return new Cells(present, levels);
    }

    @Override
    public synchronized void release(int count) {
      released += count;
      if (released == page.entries()) {
        page.release();
      }
    }
  }
}
