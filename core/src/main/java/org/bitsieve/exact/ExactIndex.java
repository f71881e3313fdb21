package org.bitsieve.exact;

import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import org.bitsieve.bloom.internal.BitTable;
import org.bitsieve.bloom.internal.Shape;
import org.bitsieve.bloom.internal.Sizing;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.FilterKind;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.hashed.Hashes;
import org.bitsieve.internal.kind.Builds;
import org.bitsieve.internal.kind.Definition;
import org.bitsieve.internal.serial.Contents;
import org.bitsieve.internal.serial.SerializedFilter;
import org.bitsieve.kernel.Mix;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.Key;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.ContainerWriter;
import org.bitsieve.store.internal.Section;
import org.jspecify.annotations.Nullable;

/**
 * An immutable set of any keys that is never wrong: {@code mightContain} is true only for its keys.
 *
 * <p>The keys lie in a table on disk, behind a Bloom filter. At most 0.1% of absent keys reach the
 * table, and a key that does costs one read, of about 32 keys. What lookups keep in memory, the
 * filter and the table's offsets, is about 2.3 bytes per key.
 */
public final class ExactIndex implements Filter, Serializable {
  static final double FILTER_FPP = 0.001;

  private static final String NAME = "exact";
  private static final int ORDER_DRAW = -4;

  /** Describes this kind. */
  public static final FilterKind KIND =
      new Definition(
          NAME,
          ExactIndex.class,
          Set.of(),
          Set.of(Definition.Trait.EXACT, Definition.Trait.KEYS_ON_DISK),
          s -> plan(s.keys()),
          null,
          s -> builder(s.hasher, s.workspace),
          ExactIndex::restore);

  private final BitTable filter;
  private final KeyFile table;
  private final KeyHasher hasher;
  private final long count;

  ExactIndex(BitTable filter, KeyFile table, long count, KeyHasher hasher) {
    this.filter = filter;
    this.table = table;
    this.count = count;
    this.hasher = hasher;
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
   * Returns the size of the filter and the offsets. The keys' own bytes, and one more each, add to
   * it.
   */
  public static Plan plan(long keys) {
    Shape shape = Sizing.fastest(keys, FILTER_FPP);
    Section table = KeyFile.planned(keys);
    long bits = shape.layout().bits() + Long.SIZE * table.child(0).words().length();
    long bytes =
        ContainerWriter.size(Section.of(NAME, List.of(shape.plannedSection(), table), keys));
    return new Plan(NAME, keys, 0, 0, bits, bytes, 0, shape.plan().reads() + 1);
  }

  private static ExactIndex restore(Section section, KeyHasher hasher, Workspace workspace) {
    long count = section.expect(NAME, 1).param(0, 0, Long.MAX_VALUE);
    BitTable filter = BitTable.restore(section.child(0), Shape.BLOCKED, workspace);
    return new ExactIndex(filter, KeyFile.restore(section.child(1), workspace), count, hasher);
  }

  @Override
  public boolean mightContain(long key) {
    long hash = hasher.hash(key);
    return filter.contains(hash) && table.contains(hash, Key.of(key));
  }

  @Override
  public boolean mightContain(byte[] key, int offset, int length) {
    long hash = hasher.hash(key, offset, length);
    return filter.contains(hash) && table.contains(hash, hasher.normalize(key, offset, length));
  }

  @Override
  public void mightContain(long[] keys, boolean[] answers) {
    lookUp(Hashes.of(hasher, keys), i -> Key.of(keys[i]), answers);
  }

  @Override
  public void mightContain(ByteSlices keys, boolean[] answers) {
    lookUp(
        Hashes.of(hasher, keys),
        i -> hasher.normalize(keys.data(), keys.offset(i), keys.length(i)),
        answers);
  }

  @Override
  public void mightContain(List<? extends CharSequence> keys, boolean[] answers) {
    mightContain(ByteSlices.of(keys), answers);
  }

  private void lookUp(Hashes hashes, IntFunction<byte[]> keyAt, boolean[] answers) {
    Objects.checkFromIndexSize(0, hashes.size(), answers.length);
    hashes.forEach(
        (batch, from) -> {
          filter.contains(batch);
          for (int i = 0; i < batch.count; i++) {
            answers[from + i] =
                batch.answers[i] && table.contains(batch.hashes[i], keyAt.apply(from + i));
          }
        });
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
    return new Health(count, count, ContainerWriter.size(section()), 0, 0);
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    ContainerWriter.write(hasher, section(), out);
  }

  Section section() {
    return Section.of(NAME, List.of(filter.section(), table.section()), count);
  }

  private Object writeReplace() {
    return new SerializedFilter(this);
  }

  private void readObject(ObjectInputStream unused) throws InvalidObjectException {
    throw SerializedFilter.bypassed();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other || Contents.equal(this, other);
  }

  @Override
  public int hashCode() {
    return Contents.hash(this);
  }
}
