package org.bitsieve.exact;

import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.bloom.BitTable;
import org.bitsieve.internal.bloom.Shape;
import org.bitsieve.internal.bloom.Sizing;
import org.bitsieve.internal.container.Container;
import org.bitsieve.internal.container.ContainerWriter;
import org.bitsieve.internal.container.Content;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.StoredNotes;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.filter.Addresses;
import org.bitsieve.internal.filter.Builds;
import org.bitsieve.internal.filter.Hashes;
import org.bitsieve.internal.filter.Mismatch;
import org.bitsieve.internal.keys.StoredKeys;
import org.bitsieve.internal.serial.SerializedFilter;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.Key;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.key.Probes;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.InvalidFileException;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * An immutable, exact set of keys: {@code mightContain} has no false positives.
 *
 * <p>The keys are in a table on disk, with a Bloom filter in front. At most 0.1% of absent keys
 * reach the table. A key that does reach it costs one read, of about 32 keys. The filter and the
 * table's offsets take about 2.3 bytes of memory per key.
 *
 * <p>Each change reads all the keys once and returns a new index, so change many keys at a time. To
 * change a file, return the new index from {@code Bitsieve.update}.
 */
@SuppressWarnings("exports") // Its base class is not API.
public final class ExactIndex extends StoredKeys implements Filter, Serializable {
  static final double FILTER_FPP = 0.001;

  static final String NAME = "exact";
  private static final int ORDER_DRAW = -4;

  final KeyFile table;
  final long count;
  private final Section bloom;
  private final KeyHasher hasher;
  private final Workspace workspace;

  /** Null until a lookup needs it; empty if it is not mapped, and too large for the workspace. */
  @SuppressWarnings("NullableOptional")
  private volatile @Nullable Optional<BitTable> filter;

  ExactIndex(
      Section bloom,
      KeyFile table,
      long count,
      KeyHasher hasher,
      Workspace workspace,
      boolean isNew) {
    this.bloom = bloom;
    this.table = table;
    this.count = count;
    this.hasher = hasher;
    this.workspace = workspace;
    Shape.of(bloom, Shape.BLOCKED);
    filter = isNew || !(bloom.content() instanceof Words) ? null : filterOf(bloom.content());
  }

  /**
   * Opens a file without mapping it, so that it takes no more memory than the workspace allows, at
   * any size. Lookups are slower than after {@code Bitsieve.open}. Interrupting a thread during a
   * lookup closes the file.
   *
   * @throws InvalidFileException if the file is of another kind
   */
  public static ExactIndex read(Path path, Workspace workspace) throws IOException {
    Container file = Container.readOnDemandOrLoad(path, NAME, workspace);
    if (!file.type().equals(NAME)) {
      throw new InvalidFileException(
          path.toString(), "this is a filter of kind " + file.type() + ", not " + NAME);
    }
    return file.decode(root -> restore(root, file.hasher(), workspace));
  }

  /** Builds an index of keys of any type that {@link Key#of} takes. They may repeat. */
  public static ExactIndex of(Iterable<?> keys) {
    return Builds.run(builder(KeyHasher.DEFAULT, Workspace.defaults()), to -> to.addAll(keys));
  }

  /** Builds an index as {@link #of(Iterable)} does. */
  public static ExactIndex of(Object[] keys) {
    return of(Arrays.asList(keys));
  }

  /** Returns a builder, which needs temporary space of about twice the keys' bytes. */
  public static FilterBuilder<ExactIndex> builder(KeyHasher hasher, Workspace workspace) {
    return new IndexBuilder(hasher, workspace);
  }

  /**
   * Returns the size of the filter and the offsets. The file also holds each key's bytes, plus one
   * byte per key.
   */
  public static Plan plan(long keys) {
    Shape shape = Sizing.fastest(keys, FILTER_FPP);
    Section table = KeyFile.planned(keys);
    long bits = shape.layout().bits() + Long.SIZE * table.child(0).content().length();
    long bytes =
        ContainerWriter.size(Section.of(NAME, List.of(shape.plannedSection(), table), keys));
    return new Plan(NAME, keys, 0, 0, bits, bytes, 0, shape.plan().reads() + 1);
  }

  static ExactIndex restore(Section section, KeyHasher hasher, Workspace workspace) {
    long count = section.expect(NAME, 1).param(0, 0, Long.MAX_VALUE);
    KeyFile table = KeyFile.restore(section.child(1));
    section.check(count <= table.data().length() * Long.BYTES, "number of keys");
    return new ExactIndex(section.child(0), table, count, hasher, workspace, false);
  }

  private Optional<BitTable> filter() {
    Optional<BitTable> known = filter;
    return known != null ? known : loadFilter();
  }

  private synchronized Optional<BitTable> loadFilter() {
    Optional<BitTable> loaded = filter;
    if (loaded == null) {
      try {
        Content words = bloom.content();
        loaded = filterOf(Words.fitsHeap(words.length(), workspace) ? words.streamToHeap() : words);
      } catch (IOException e) {
        throw new FilterUnavailableException(String.valueOf(e.getMessage()), e);
      }
      filter = loaded;
    }
    return loaded;
  }

  private Optional<BitTable> filterOf(Content content) {
    Section section = new Section(bloom.type(), bloom.params(), content, List.of());
    return content instanceof Words
        ? Optional.of(BitTable.restore(section, Shape.BLOCKED, workspace))
        : Optional.empty();
  }

  private boolean mayHold(long hash) {
    Optional<BitTable> front = filter();
    return front.isEmpty() || front.get().contains(hash);
  }

  @Override
  public boolean mightContain(long key) {
    long hash = hasher.hash(key);
    return mayHold(hash) && table.contains(hash, Key.of(key));
  }

  @Override
  public boolean mightContain(byte[] key, int offset, int length) {
    if (hasher.type() != null) {
      boolean[] answer = {false};
      mightContain(Addresses.one(key, offset, length), answer);
      return answer[0];
    }
    long hash = hasher.hash(key, offset, length);
    return mayHold(hash) && table.contains(hash, hasher.normalize(key, offset, length));
  }

  @Override
  public void mightContain(long[] keys, boolean[] answers) {
    lookUp(Hashes.of(hasher, keys), i -> Key.of(keys[i]), answers);
  }

  @Override
  public void mightContain(ByteSlices keys, boolean[] answers) {
    if (hasher.type() != null) {
      Addresses.findAny(hasher, keys, answers, this::find);
      return;
    }
    lookUp(
        Hashes.of(hasher, keys),
        i -> hasher.normalize(keys.data(), keys.offset(i), keys.length(i)),
        answers);
  }

  @Override
  public void mightContain(List<? extends CharSequence> keys, boolean[] answers) {
    mightContain(ByteSlices.of(keys), answers);
  }

  /**
   * For Bitsieve's own classes.
   *
   * @hidden
   */
  @Override
  protected void find(Probes probes, boolean[] found) {
    lookUp(Hashes.given(probes.hashes, probes.size), probes::keyOf, found);
  }

  private void lookUp(Hashes hashes, IntFunction<byte[]> keyAt, boolean[] answers) {
    Objects.checkFromIndexSize(0, hashes.size(), answers.length);
    hashes.forEach(
        (batch, from) -> {
          batch.isMostlyAbsent = hasher.type() != null;
          filter()
              .ifPresentOrElse(
                  front -> front.contains(batch), () -> Arrays.fill(batch.answers, true));
          for (int i = 0; i < batch.count; i++) {
            answers[from + i] =
                batch.answers[i] && table.contains(batch.hashes[i], keyAt.apply(from + i));
          }
        });
  }

  /** Returns an index that also has these keys, of any type that {@link Key#of} takes. */
  public ExactIndex with(Iterable<?> keys) throws IOException {
    return union(indexOf(keys, workspace), workspace);
  }

  /** Returns an index without these keys. Keys that are not in this index are ignored. */
  public ExactIndex without(Iterable<?> keys) throws IOException {
    return difference(indexOf(keys, workspace), workspace);
  }

  /**
   * Returns an index of the keys of both, with this one's seed.
   *
   * @throws IllegalArgumentException if the two differ in trimming, case or numbers
   */
  public ExactIndex union(ExactIndex other, Workspace workspace) throws IOException {
    return union(List.of(other), workspace);
  }

  /**
   * The same for any number of indexes. One pass takes as many as the workspace has a megabyte for.
   */
  public ExactIndex union(List<ExactIndex> others, Workspace workspace) throws IOException {
    Deque<ExactIndex> left = new ArrayDeque<>(List.of(this));
    for (ExactIndex other : others) {
      left.add(inThisOrder(other, workspace));
    }
    long total = left.stream().mapToLong(each -> each.count).sum();
    long fanIn = Math.max(2, workspace.memory() >> 20);
    while (left.size() > 1) {
      List<ExactIndex> some =
          Stream.generate(left::remove).limit(Math.min(fanIn, left.size())).toList();
      left.add(IndexMerge.run(some, hasher, /* adds= */ true, workspace));
    }
    ExactIndex all = left.remove();
    // Its filter has room for all their keys, which is far too much if most were shared.
    return total > 2 * all.count ? all.with(List.of()) : all;
  }

  /**
   * Returns an index of the keys that the other index does not have. It throws as {@link #union}
   * does.
   */
  public ExactIndex difference(ExactIndex other, Workspace workspace) throws IOException {
    return IndexMerge.run(
        List.of(this, inThisOrder(other, workspace)), hasher, /* adds= */ false, workspace);
  }

  private ExactIndex inThisOrder(ExactIndex other, Workspace in) throws IOException {
    Mismatch.checkKeys(hasher, other.hasher);
    return other.hasher.equals(hasher) ? other : indexOf(other.table::keys, in);
  }

  private <T> ExactIndex indexOf(Iterable<T> keys, Workspace in) throws IOException {
    try (FilterBuilder<ExactIndex> builder = builder(hasher, in)) {
      builder.addAll(keys);
      return builder.finish();
    }
  }

  /**
   * For Bitsieve's own classes.
   *
   * @hidden
   */
  @Override
  protected Iterator<byte[]> inStoredOrder() {
    return table.keys();
  }

  /** Returns the keys as {@link #keys(Workspace)} does, with the default workspace. */
  public Iterator<byte[]> keys() {
    return keys(Workspace.defaults());
  }

  /**
   * Returns the keys, trimmed and folded as the index holds them, in a fixed but meaningless order.
   * They are shuffled first, which takes as much time and temporary space as a build.
   */
  public Iterator<byte[]> keys(Workspace workspace) {
    // In the order of their hashes they would fill any filter a region at a time, and overfill it.
    KeyHasher order = KeyHasher.DEFAULT.withSeed(Mix.draw(hasher.seed(), ORDER_DRAW));
    Iterable<byte[]> stored = table::keys;
    return Builds.run(builder(order, workspace), to -> to.addAll(stored)).table.keys();
  }

  @Override
  public String kind() {
    return NAME;
  }

  @Override
  public KeyHasher hasher() {
    return hasher;
  }

  @Override
  public Health health() {
    return new Health(
        count, count, ContainerWriter.size(section()) + StoredNotes.of(hasher).length, 0, 0);
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    ContainerWriter.write(hasher, section(), out);
  }

  Section section() {
    return Section.of(NAME, List.of(bloom, table.section()), count);
  }

  private Object writeReplace() {
    return new SerializedFilter(this);
  }

  private void readObject(ObjectInputStream unused) throws InvalidObjectException {
    throw SerializedFilter.bypassed();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof ExactIndex that) || count != that.count || !hasher.equals(that.hasher)) {
      return false;
    }
    // The files of equal sets can differ in the size of their filters.
    Iterator<byte[]> theirs = that.table.keys();
    for (Iterator<byte[]> mine = table.keys(); mine.hasNext(); ) {
      if (!theirs.hasNext() || !Arrays.equals(mine.next(), theirs.next())) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int hashCode() {
    return Objects.hash(hasher, count);
  }
}
