package org.bitsieve.internal.growing;

import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;
import org.bitsieve.internal.container.Content;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.Words;
import org.bitsieve.store.Workspace;

/**
 * What a cuckoo table keeps beside its slots: a stash of the keys that found none, and the counts
 * of further copies. Any thread may read the stash; all else is for the table's writer.
 */
public final class Overflow {
  private static final String TYPE = "copies";
  private static final long[] NONE = {};

  final Map<Long, Long> copies = new HashMap<>();

  /** Sorted, and replaced whole. It is nearly always empty. */
  long[] stash = NONE;

  public int stashed() {
    return stash.length;
  }

  public boolean isStashed(long id) {
    return Arrays.binarySearch(stash, id) >= 0;
  }

  public void stash(long id) {
    setStash(LongStream.concat(LongStream.of(stash), LongStream.of(id)));
  }

  public void unstash(long id) {
    setStash(LongStream.of(stash).filter(other -> other != id));
  }

  private void setStash(LongStream ids) {
    long[] next = ids.sorted().toArray();
    VarHandle.storeStoreFence();
    stash = next;
  }

  public long copies(long id) {
    return copies.getOrDefault(id, 0L);
  }

  public void addCopy(long id) {
    copies.merge(id, 1L, Long::sum);
  }

  /** Tells whether there was a copy to remove. */
  public boolean removeCopy(long id) {
    boolean counted = copies.containsKey(id);
    copies.computeIfPresent(id, (key, more) -> more == 1 ? null : more - 1);
    return counted;
  }

  /** Takes the content of another, while it has none of its own. */
  public void copy(Overflow other) {
    stash = other.stash;
    copies.putAll(other.copies);
  }

  /** Returns a section of at least so many words. An outline has only the right size. */
  public Section section(long minWords, boolean outline, Workspace workspace) {
    long length = Math.max(minWords, stash.length + 2L * copies.size());
    return Section.of(
        TYPE,
        outline ? Content.planned(length) : list(length, workspace),
        stash.length,
        copies.size());
  }

  private Words list(long length, Workspace workspace) {
    Words words = Words.allocate(length, workspace);
    words.write(0, stash, 0, stash.length);
    long at = stash.length;
    for (long id : copies.keySet().stream().mapToLong(Long::longValue).sorted().toArray()) {
      words.set(at++, id);
      words.set(at++, copies(id));
    }
    return words;
  }

  public void restore(Section section, long maxStashed) {
    Words words = section.expect(TYPE, 2).words();
    long stashed = section.param(0, 0, Math.min(words.length(), maxStashed));
    setStash(LongStream.range(0, stashed).map(words::get));
    for (long i = 0, n = section.param(1, 0, (words.length() - stashed) / 2); i < n; i++) {
      long count = words.get(stashed + 2 * i + 1);
      section.check(count > 0, "count");
      copies.put(words.get(stashed + 2 * i), count);
    }
  }
}
