package org.bitsieve.exact;

import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.container.Container;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.filter.Addresses;
import org.bitsieve.internal.filter.Builds;
import org.bitsieve.internal.filter.Hashes;
import org.bitsieve.internal.filter.Mismatch;
import org.bitsieve.internal.segments.HasSegments;
import org.bitsieve.internal.segments.SegmentChanges;
import org.bitsieve.internal.segments.Segments;
import org.bitsieve.internal.serial.SerializedFilter;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.Key;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.InvalidFileException;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * An immutable, exact set of keys: {@code mightContain} has no false positives.
 *
 * <p>The keys are compressed, in tables on disk that each have a Bloom filter in front. About 1% of
 * absent keys reach a table, and a key that does costs a read of 256 bytes, or sometimes two. The
 * filters take about 1.3 bytes of memory per key.
 *
 * <p>A change returns a new index that shares most of this one, so on average it costs what its own
 * keys do. To change a file, return the new index from {@code Bitsieve.update}, which appends to
 * it.
 */
@SuppressWarnings("exports") // Its base class is not API.
public final class ExactIndex extends HasSegments implements Filter, Serializable {
  private static final String NAME = Segments.TYPE;
  private static final int ORDER_DRAW = -4;

  private final Segments segments;
  private final KeyHasher hasher;

  /** Whether the options leave every key as it is. */
  private final boolean isPlain;

  ExactIndex(Segments segments) {
    this.segments = segments;
    hasher = segments.options();
    isPlain = hasher.equals(KeyHasher.DEFAULT.withSeed(hasher.seed()));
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
   * Returns the size of the filter. The file also holds the keys, compressed, with about three
   * bytes more for each.
   */
  public static Plan plan(long keys) {
    Plan filter = Segments.filterFor(keys).plan();
    return new Plan(NAME, keys, 0, 0, filter.bits(), filter.bytes(), 0, filter.reads() + 1);
  }

  static ExactIndex restore(Section section, KeyHasher hasher, Workspace workspace) {
    return new ExactIndex(Segments.restore(section, hasher, workspace));
  }

  /**
   * For Bitsieve's own classes.
   *
   * @hidden
   */
  @Override
  protected Segments segments() {
    return segments;
  }

  @Override
  public boolean mightContain(long key) {
    return segments.contains(
        hasher.hash(key), (i, stored, at, size) -> Segments.equal(Key.of(key), stored, at, size));
  }

  @Override
  public boolean mightContain(byte[] key, int offset, int length) {
    if (hasher.type() != null) {
      return Addresses.findAny(this, key, offset, length);
    }
    return segments.contains(
        hasher.hash(key, offset, length),
        (i, stored, at, size) -> isStoredAs(key, offset, length, stored, at, size));
  }

  private boolean isStoredAs(byte[] key, int offset, int length, byte[] stored, int at, int size) {
    return isPlain
        ? Arrays.equals(key, offset, offset + length, stored, at, at + size)
        : Segments.equal(hasher.normalize(key, offset, length), stored, at, size);
  }

  @Override
  public void mightContain(long[] keys, boolean[] answers) {
    segments.contains(
        Hashes.of(hasher, keys),
        (i, stored, at, size) -> Segments.equal(Key.of(keys[i]), stored, at, size),
        answers);
  }

  @Override
  public void mightContain(ByteSlices keys, boolean[] answers) {
    if (hasher.type() != null) {
      Addresses.findAny(hasher, keys, answers, segments::contains);
      return;
    }
    segments.contains(
        Hashes.of(hasher, keys),
        (i, stored, at, size) ->
            isStoredAs(keys.data(), keys.offset(i), keys.length(i), stored, at, size),
        answers);
  }

  @Override
  public void mightContain(List<? extends CharSequence> keys, boolean[] answers) {
    mightContain(ByteSlices.of(keys), answers);
  }

  /** Returns an index that also has these keys, of any type that {@link Key#of} takes. */
  public ExactIndex with(Iterable<?> keys) throws IOException {
    return union(indexOf(keys, segments.workspace()), segments.workspace());
  }

  /** Returns an index without these keys. Keys that are not in this index are ignored. */
  public ExactIndex without(Iterable<?> keys) throws IOException {
    return difference(indexOf(keys, segments.workspace()), segments.workspace());
  }

  /**
   * Returns an index of the keys of both, with this one's seed.
   *
   * @throws IllegalArgumentException if the two differ in their key options or the shape of their
   *     keys
   */
  public ExactIndex union(ExactIndex other, Workspace workspace) throws IOException {
    return union(List.of(other), workspace);
  }

  /**
   * The same for any number of indexes, in one pass if the workspace has half a megabyte for each.
   */
  public ExactIndex union(List<ExactIndex> others, Workspace workspace) throws IOException {
    List<Segments> sets = new ArrayList<>();
    for (ExactIndex other : others) {
      sets.add(inThisOrder(other, workspace));
      hasher.notes().addDepthsOf(other.hasher.notes());
    }
    return new ExactIndex(SegmentChanges.union(segments.in(workspace), sets));
  }

  /**
   * Returns an index of the keys that the other index does not have. It throws as {@link #union}
   * does.
   */
  public ExactIndex difference(ExactIndex other, Workspace workspace) throws IOException {
    return new ExactIndex(
        SegmentChanges.difference(segments.in(workspace), inThisOrder(other, workspace)));
  }

  private Segments inThisOrder(ExactIndex other, Workspace in) throws IOException {
    Mismatch.checkKeys(hasher, other.hasher);
    return (other.hasher.equals(hasher) ? other : indexOf(other.segments::inOrder, in)).segments;
  }

  private <T> ExactIndex indexOf(Iterable<T> keys, Workspace in) throws IOException {
    try (FilterBuilder<ExactIndex> builder = builder(hasher, in)) {
      builder.addAll(keys);
      return builder.finish();
    }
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
    Iterable<byte[]> stored = segments::inOrder;
    return Builds.run(builder(order, workspace), to -> to.addAll(stored)).segments.inOrder();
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
    return new Health(segments.keys(), segments.keys(), segments.bytes(), 0, 0);
  }

  /** Writes a file that holds no trace of the keys that were removed. */
  @Override
  public void writeTo(OutputStream out) throws IOException {
    segments.writeTo(out);
  }

  private Object writeReplace() {
    return new SerializedFilter(this);
  }

  private void readObject(ObjectInputStream unused) throws InvalidObjectException {
    throw SerializedFilter.bypassed();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof ExactIndex that)
        || segments.keys() != that.segments.keys()
        || !hasher.equals(that.hasher)) {
      return false;
    }
    // The files of equal sets can differ in how the keys are divided.
    Iterator<byte[]> theirs = that.segments.inOrder();
    for (Iterator<byte[]> mine = segments.inOrder(); mine.hasNext(); ) {
      if (!theirs.hasNext() || !Arrays.equals(mine.next(), theirs.next())) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int hashCode() {
    return Objects.hash(hasher, segments.keys());
  }
}
