package org.bitsieve.exact;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.bitsieve.internal.base.OneUse;
import org.bitsieve.internal.keys.KeyBatches;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/**
 * Dedupes, counts, intersects or subtracts any number of keys, exactly and within a memory budget.
 * The result is the same at every budget.
 *
 * <p>Keys are compared by their bytes, after the options of the given {@link KeyHasher} are
 * applied. Each key comes with a row, which may be the key itself. The sink gets the selected rows
 * in input order.
 *
 * <p>While the distinct keys fit the budget, rows are selected as they arrive. The rest go to a
 * temporary file, and are selected in {@link #finish}. That file takes at most the bytes of those
 * keys and rows, plus 16 bytes per key.
 *
 * <p>Only {@link #prepare} is thread-safe.
 */
public final class SetOperation implements Closeable {
  /** Takes the selected rows. The bytes are valid only during the call. */
  public interface Sink {
    /** Takes a row; {@code count} is how often its key came if the operation counts, else 1. */
    void accept(byte[] row, int offset, int length, long count) throws IOException;

    /** Returns a sink that hands on each row as text. */
    static Sink ofText(Consumer<String> rows) {
      return (row, offset, length, count) -> rows.accept(new String(row, offset, length, UTF_8));
    }
  }

  /** Keys that are ready to be added. It refers to the caller's arrays. */
  public static final class Prepared {
    private final Records records;

    private Prepared(Records records) {
      this.records = records;
    }
  }

  private final KeyHasher options;
  private final Pass.Job job;
  private final Pass pass;
  private final OneUse use = new OneUse();
  private int input;
  private long place;

  private SetOperation(Rule rule, int others, KeyHasher options, Workspace workspace, Sink sink) {
    if (others < 0) {
      throw new IllegalArgumentException("the number of other inputs is negative: " + others);
    }
    this.options = options;
    job =
        new Pass.Job(
            rule,
            others,
            Partitions.newFile(workspace),
            new Pages(workspace.memory()),
            new AtomicLong(),
            new AtomicLongArray(others),
            new AtomicBoolean(),
            new AtomicBoolean());
    pass =
        new Pass(
            job,
            workspace.memory(),
            (at, row, offset, length, count) -> sink.accept(row, offset, length, count));
  }

  /** Selects the first row of each key. If you add several inputs, the result is their union. */
  public static SetOperation distinct(KeyHasher options, Workspace workspace, Sink sink) {
    return subtract(0, options, workspace, sink);
  }

  /**
   * Selects the last row of each key, in the order of those rows. The rows are kept in the
   * temporary file until {@link #finish}.
   */
  public static SetOperation last(KeyHasher options, Workspace workspace, Sink sink) {
    return new SetOperation(Rule.LAST, 0, options, workspace, sink);
  }

  /** Selects each key's first row, with its count. All are selected in {@link #finish}. */
  public static SetOperation counts(KeyHasher options, Workspace workspace, Sink sink) {
    return new SetOperation(Rule.COUNTED, 0, options, workspace, sink);
  }

  /** As {@link #counts}, but only for keys that come more than once. */
  public static SetOperation repeated(KeyHasher options, Workspace workspace, Sink sink) {
    return new SetOperation(Rule.REPEATED, 0, options, workspace, sink);
  }

  /** Selects nothing; {@link #finish} returns the number of distinct keys. */
  public static SetOperation count(KeyHasher options, Workspace workspace) {
    return new SetOperation(Rule.TALLY, 0, options, workspace, (row, offset, length, n) -> {});
  }

  /**
   * Selects the first row of each key that all the other inputs have too. Add the {@code others}
   * inputs first, and call {@link #nextInput} after each. Start with the smallest, since only its
   * keys are stored.
   */
  public static SetOperation intersect(
      int others, KeyHasher options, Workspace workspace, Sink sink) {
    return new SetOperation(Rule.COMMON, others, options, workspace, sink);
  }

  /**
   * Selects the first row of each key that none of the other inputs has. Add those first, calling
   * {@link #nextInput} after each.
   */
  public static SetOperation subtract(
      int others, KeyHasher options, Workspace workspace, Sink sink) {
    return new SetOperation(Rule.FIRST, others, options, workspace, sink);
  }

  /** As {@link #intersect}, but selects every row of such a key. */
  public static SetOperation semiJoin(
      int others, KeyHasher options, Workspace workspace, Sink sink) {
    return new SetOperation(
        others == 0 ? Rule.UNMATCHED : Rule.MATCHED, others, options, workspace, sink);
  }

  /** As {@link #subtract}, but selects every row of such a key. */
  public static SetOperation antiJoin(
      int others, KeyHasher options, Workspace workspace, Sink sink) {
    return new SetOperation(Rule.UNMATCHED, others, options, workspace, sink);
  }

  /**
   * Makes an empty key match no key, not even another empty one, like a null in SQL. Call it before
   * any key is added.
   *
   * @return this operation
   */
  public SetOperation emptyKeyIsNull() {
    job.emptyKeyIsNull().set(true);
    return this;
  }

  /** Tells, after {@link #finish}, whether the other inputs had any key of the last one. */
  public boolean anyMatched() {
    return job.rule().intersects()
        ? job.selected().get() > 0
        : IntStream.range(0, job.lastInput()).anyMatch(other -> matches(other) > 0);
  }

  /**
   * Returns, after {@link #finish}, how many rows of the last input have their key in one of the
   * others, counted from 0. An intersection counts only keys that its first input has too, unless
   * it is {@link #countingAllMatches}.
   */
  public long matches(int other) {
    return job.matches().get(other);
  }

  /**
   * Makes an intersection store the keys of all the other inputs, for {@link #matches}. Call it
   * before any key is added.
   *
   * @return this operation
   */
  public SetOperation countingAllMatches() {
    job.storesEveryInput().set(true);
    return this;
  }

  /**
   * Prepares a batch for {@link #add(Prepared)}; any thread may call this. If the keys are their
   * own rows, pass the same object twice.
   */
  public Prepared prepare(ByteSlices keys, ByteSlices rows) {
    if (rows.size() != keys.size()) {
      throw new IllegalArgumentException(keys.size() + " keys have " + rows.size() + " rows");
    }
    Records records = new Records(Records.normalized(keys, options), rows, pass.hasher);
    pass.lookAhead(records);
    job.pages().makeOneReady();
    return new Prepared(records);
  }

  /** Adds the next batch of the current input. */
  public void add(Prepared batch) throws IOException {
    use.check();
    Records records = batch.records;
    if (input < job.lastInput() || job.rule() == Rule.TALLY) {
      records.rows = records.keys;
    }
    records.startAt(place, input);
    place += records.keys.size();
    pass.accept(records);
  }

  /** Adds the next batch of keys that are their own rows. */
  public void add(ByteSlices keys) throws IOException {
    add(prepare(keys, keys));
  }

  /** Adds the next key, which is its own row. Many are faster through {@link #addAll}. */
  public void add(CharSequence key) throws IOException {
    addAll(List.of(key));
  }

  /** Adds keys that are their own rows, of any type that {@link org.bitsieve.key.Key#of} takes. */
  public void addAll(Iterable<?> keys) throws IOException {
    KeyBatches.forEach(keys, this::add);
  }

  /** Ends one of the other inputs. */
  public void nextInput() {
    if (input == job.lastInput()) {
      throw new IllegalStateException("there are only " + input + " other inputs");
    }
    input++;
  }

  /** Selects the remaining rows, and returns how many were selected in all. Call it once. */
  public long finish() throws IOException {
    if (input != job.lastInput()) {
      throw new IllegalStateException("nextInput was not called after each of the other inputs");
    }
    use.finish();
    pass.finish();
    return job.selected().get();
  }

  /** Frees the temporary file. */
  @Override
  public void close() throws IOException {
    use.close();
    job.file().close();
  }
}
