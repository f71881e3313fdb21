package org.bitsieve.exact;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.bitsieve.internal.base.Parallel;
import org.bitsieve.internal.base.Share;
import org.bitsieve.internal.disk.BlockFile;
import org.bitsieve.internal.disk.Run;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.jspecify.annotations.Nullable;

/** Applies a rule to a stream of records, within a budget. */
final class Pass {
  /*
   * Keys go into a table until it is full. From then on it still settles the records whose keys it
   * has, and the others go to partitions on disk. Each partition then gets a pass of its own, and
   * their results are merged back into input order.
   *
   * Only distinct keys fill a table, so a much-repeated key costs no memory and no further pass.
   * Each pass hashes with a fresh random seed, so no input can be built to defeat the partitioning.
   */
  private static final long MIN_THREAD_MEMORY = 1 << 22;
  private static final int COUNT = 0;
  private static final int PLACE = 1;

  /** Takes the selected rows, in input order. */
  interface Output {
    void select(long place, byte[] row, int offset, int length, long count) throws IOException;
  }

  /** What all the passes of a job share. The other inputs come before {@code lastInput}. */
  record Job(
      Rule rule,
      int lastInput,
      BlockFile file,
      Pages pages,
      AtomicLong selected,
      AtomicLongArray matches,
      AtomicBoolean storesEveryInput,
      AtomicBoolean emptyKeyIsNull) {}

  final KeyHasher hasher = KeyHasher.DEFAULT.withSeed(ThreadLocalRandom.current().nextLong());

  private final Job job;
  private final Rule rule;
  private final long memory;
  private final KeyTable table;
  private final Output output;
  private final List<Results> results = new ArrayList<>();
  private Output current;
  private @Nullable Partitions spilled;
  private long selected;

  /** The records of the present step that are selected. */
  private final int[] chosen = new int[KeyTable.STEP + 1];

  private int chosenCount;

  /** For {@code LAST}: the rows of the table's keys, each with its entry in place of a count. */
  private final @Nullable Results held;

  /** Where inputs are compared, a key's words have a bit for each input that has had it. */
  private final int inputWords;

  /**
   * To subtract one input needs no words: entries up to this address are its own, as addresses only
   * rise.
   */
  private long lastOtherEntry;

  private final long[] matches;

  Pass(Job job, long memory, Output output) {
    this.job = job;
    this.rule = job.rule;
    this.memory = memory;
    this.output = output;
    current = output;
    inputWords = job.lastInput > 1 || rule.intersects() ? job.lastInput / Long.SIZE + 1 : 0;
    matches = new long[job.lastInput];
    table = new KeyTable(job.pages, Share.PARTITION_BUFFERS.rest(memory), rule.words + inputWords);
    held = rule == Rule.LAST ? new Results(new Run(job.file)) : null;
  }

  /** Does most of a batch's lookups before the batch is taken. Any thread may call it. */
  void lookAhead(Records records) {
    records.keysSeen = table.findAll(records.hashes, records.keys, records.entries);
    // A null is a new key each time. A hash of its own keeps many of them from forming one chain.
    for (int i = job.emptyKeyIsNull.get() ? 0 : records.keys.size(); i < records.keys.size(); i++) {
      if (records.keys.length(i) == 0) {
        records.hashes[i] = ThreadLocalRandom.current().nextLong();
        records.entries[i] = KeyTable.ABSENT;
      }
    }
  }

  /** Takes the next batch, which has been through {@link #lookAhead}. */
  void accept(Records records) throws IOException {
    boolean isLast = records.input == job.lastInput;
    boolean stores =
        isLast
            ? rule != Rule.UNMATCHED && (!rule.intersects() || records.input == 0)
            : !rule.intersects() || records.input == 0 || job.storesEveryInput.get();
    // The JIT compiler would redo one long loop each time that a job enters another stage.
    for (int from = 0; from < records.keys.size(); from += KeyTable.STEP) {
      int to = Math.min(from + KeyTable.STEP, records.keys.size());
      if (table.size() != records.keysSeen) {
        table.prefetch(records.hashes, records.entries, from, to);
      }
      if (rule.words + inputWords > 0) {
        table.prefetchEntries(records.entries, from, to);
      }
      if (stores) {
        store(records, from, to);
      } else {
        probe(records, from, to);
      }
      if (chosenCount > 0) {
        selectChosen(records);
      }
    }
    table.publish();
  }

  private void store(Records records, int from, int to) throws IOException {
    for (int i = from; i < to; i++) {
      int entry = entryOf(records, i);
      if (entry != KeyTable.ABSENT) {
        meetAgain(entry, records, i);
      } else if (spilled != null) {
        spilled.add(records, i);
      } else {
        meetFirst(records, i);
      }
    }
  }

  /** For an input whose keys are only looked up. */
  private void probe(Records records, int from, int to) throws IOException {
    for (int i = from; i < to; i++) {
      int entry = entryOf(records, i);
      if (entry != KeyTable.ABSENT) {
        meetAgain(entry, records, i);
      } else if (spilled != null) {
        spilled.add(records, i);
      } else if (rule == Rule.UNMATCHED) {
        selectIfLast(records, i);
      }
    }
  }

  /** Returns a record's entry, which may have been added since it was looked for. */
  private int entryOf(Records records, int i) {
    if (records.entries[i] != KeyTable.ABSENT || table.size() == records.keysSeen) {
      return records.entries[i];
    }
    ByteSlices keys = records.keys;
    return keys.length(i) == 0 && job.emptyKeyIsNull.get()
        ? KeyTable.ABSENT
        : table.find(records.hashes[i], keys.data(), keys.offset(i), keys.length(i));
  }

  private void meetAgain(int entry, Records records, int i) throws IOException {
    if (rule.counts()) {
      table.setWord(entry, COUNT, table.word(entry, COUNT) + 1);
    } else if (held != null) {
      hold(held, entry, records, i);
    } else if (inputWords == 0) {
      if (records.input == 1 && Integer.toUnsignedLong(entry) <= lastOtherEntry) {
        matches[0]++;
      }
    } else if (records.input < job.lastInput) {
      mark(entry, records.input);
    } else if (countMatches(entry) == job.lastInput
        && (rule == Rule.MATCHED || (rule == Rule.COMMON && mark(entry, job.lastInput)))) {
      selectIfLast(records, i);
    }
  }

  /** Notes that an input has a key, and tells whether that is new. */
  private boolean mark(int entry, int input) {
    long bits = table.word(entry, input / Long.SIZE);
    table.setWord(entry, input / Long.SIZE, bits | 1L << input);
    return (bits & 1L << input) == 0;
  }

  /** Counts a match for each of the other inputs that has a key, and returns how many do. */
  private int countMatches(int entry) {
    int found = 0;
    for (int word = 0; word < inputWords; word++) {
      for (long bits = table.word(entry, word); bits != 0; bits &= bits - 1) {
        int input = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
        if (input < matches.length) {
          matches[input]++;
          found++;
        }
      }
    }
    return found;
  }

  private void hold(Results in, int entry, Records records, int i) throws IOException {
    ByteSlices rows = records.rows;
    table.setWord(entry, 0, records.place(i));
    in.select(
        records.place(i),
        rows.data(),
        rows.offset(i),
        rows.length(i),
        Integer.toUnsignedLong(entry));
  }

  private void meetFirst(Records records, int i) throws IOException {
    ByteSlices keys = records.keys;
    ByteSlices rows = records.rows;
    // A row is kept behind a byte of its own, so that no tail means "the key is the row".
    int tail = rule.counts() && rows != keys ? 1 + rows.length(i) : 0;
    int entry = table.add(records.hashes[i], keys.data(), keys.offset(i), keys.length(i), tail);
    if (entry == KeyTable.ABSENT) {
      startSpilling().add(records, i);
    } else if (rule.counts()) {
      table.setWord(entry, COUNT, 1);
      table.setWord(entry, PLACE, records.place(i));
      if (tail > 0) {
        System.arraycopy(
            rows.data(), rows.offset(i), table.page(entry), table.tailOffset(entry) + 1, tail - 1);
      }
    } else if (held != null) {
      hold(held, entry, records, i);
    } else {
      if (records.input < job.lastInput) {
        lastOtherEntry = Integer.toUnsignedLong(entry);
      }
      for (int word = 0; word < inputWords; word++) {
        table.setWord(entry, word, word == records.input / Long.SIZE ? 1L << records.input : 0);
      }
      selectIfLast(records, i);
    }
  }

  private Partitions startSpilling() {
    spilled = new Partitions(job.file, memory, 0);
    if (rule.intersects() || held != null) {
      // The table goes on selecting rows, which must now wait for the earlier ones on disk.
      current = newResults();
    }
    return spilled;
  }

  private Results newResults() {
    results.add(new Results(new Run(job.file)));
    return results.get(results.size() - 1);
  }

  private void selectIfLast(Records records, int i) {
    chosen[chosenCount] = i;
    chosenCount += records.input == job.lastInput ? 1 : 0;
  }

  private void selectChosen(Records records) throws IOException {
    ByteSlices rows = records.rows;
    int count = chosenCount;
    chosenCount = 0;
    selected += count;
    for (int c = rule == Rule.TALLY ? count : 0; c < count; c++) {
      int i = chosen[c];
      current.select(records.place(i), rows.data(), rows.offset(i), rows.length(i), 1);
    }
  }

  private void selectCounted(int entry) throws IOException {
    long count = table.word(entry, COUNT);
    if (rule == Rule.COUNTED || count > 1) {
      int tail = table.tailLength(entry);
      int offset = tail == 0 ? table.keyOffset(entry) : table.tailOffset(entry) + 1;
      int length = tail == 0 ? table.keyLength(entry) : tail - 1;
      selected++;
      output.select(table.word(entry, PLACE), table.page(entry), offset, length, count);
    }
  }

  private void selectIfLastOfItsKey(long place, byte[] row, int offset, int length, long entry)
      throws IOException {
    if (table.word((int) entry, 0) == place) {
      selected++;
      current.select(place, row, offset, length, 1);
    }
  }

  void finish() throws IOException {
    if (rule.counts()) {
      table.forEach(this::selectCounted);
    }
    if (held != null) {
      Results.merge(List.of(held), this::selectIfLastOfItsKey);
    }
    table.release();
    for (int input = 0; input < matches.length; input++) {
      job.matches.addAndGet(input, matches[input]);
    }
    job.selected.addAndGet(selected);
    if (spilled != null) {
      finishPartitions(spilled);
    }
  }

  private void finishPartitions(Partitions parts) throws IOException {
    List<Results> ofParts = new ArrayList<>();
    for (int part = 0; part < parts.count(); part++) {
      ofParts.add(newResults());
    }
    long forTables = Share.PARTITION_BUFFERS.rest(memory);
    // Deeper passes run on one thread each, as the first level already keeps every core busy.
    int threads =
        output instanceof Results
            ? 1
            : (int) Math.max(1, Math.min(Parallel.cores(), forTables / MIN_THREAD_MEMORY));
    Parallel.forEach(
        parts.count(),
        threads,
        part -> {
          Pass pass = new Pass(job, forTables / threads, ofParts.get(part));
          Records.readAll(
              parts.get(part),
              pass.hasher,
              records -> {
                pass.lookAhead(records);
                pass.accept(records);
              });
          pass.finish();
        });
    Results.merge(results, output);
  }
}
