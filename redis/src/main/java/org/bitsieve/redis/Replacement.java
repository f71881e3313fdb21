package org.bitsieve.redis;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.bitsieve.bloom.internal.Shape;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.jspecify.annotations.Nullable;

/**
 * A new generation of a shared filter, which nobody reads until {@link #commit}. From the moment it
 * was begun, every client's adds reach it too; so fill it from a source that is read after that.
 *
 * <p>It lasts until it is committed or aborted, also if this process ends. Thread-safe.
 */
public final class Replacement {
  private final Catalog catalog;
  private final Generation generation;
  private final int replicas;
  private final Room room;

  /** Whether the generation being replaced has, or may have, taken adds before this one began. */
  final boolean missesAdds;

  Replacement(Catalog catalog, Generation generation, int replicas, boolean missesAdds) {
    this.catalog = catalog;
    this.generation = generation;
    this.replicas = replicas;
    this.missesAdds = missesAdds;
    room = new Room(catalog, generation);
  }

  /** Returns a replacement that is ready, or null if another client changed the manifest first. */
  static @Nullable Replacement begin(
      Catalog catalog, Manifest found, Shape shape, KeyHasher hasher, int replicas) {
    Generation current = found.current();
    Generation next =
        Generation.create(found.lastId(), current == null ? 0 : 1 - current.side(), hasher, shape);
    // Before the swap, so that a manifest of any kind means that no lost filter is still being
    // read.
    boolean strays = found.isEmpty() && Pieces.findStrays(catalog, true, replicas);
    Manifest preparing = found.preparing(next, replicas);
    if (!catalog.swap(found, preparing)) {
      return null;
    }
    try {
      new Pieces(catalog, next, replicas).create();
      if (!catalog.swap(preparing, preparing.prepared())) {
        throw displaced(catalog);
      }
      boolean added = current != null && new Pieces(catalog, current, replicas).announce(next.id());
      return new Replacement(catalog, next, replicas, strays || added);
    } catch (RuntimeException e) {
      throw new Replacement(catalog, next, replicas, true).abortAfter(e);
    }
  }

  /** Returns the number by which another process can {@link RedisFilters#resume} it. */
  public long id() {
    return generation.id();
  }

  /** Adds keys to the new generation alone. */
  public void add(ByteSlices keys) {
    add(KeyBatch.of(keys));
  }

  /** Adds keys to the new generation alone. */
  public void add(long[] keys) {
    add(KeyBatch.of(keys));
  }

  private void add(KeyBatch keys) {
    for (int from = 0; from < keys.size(); from += KeyBatch.MAX_STEP) {
      int count = Math.min(KeyBatch.MAX_STEP, keys.size() - from);
      Probes probes =
          Probes.add(
              catalog, generation, keys.part(from, count).apply(generation.hasher()), replicas);
      if (!probes.strangePieces.isEmpty()) {
        pieces().deleteBlank(probes.strangePieces);
        throw lostPiece();
      }
      room.spend(probes.bitsSet);
      if (room.isOverfull()) {
        throw new FilterFullException(generation.shape().capacity());
      }
    }
  }

  /** Adds the keys of a {@code bloom} file, which must have this generation's parameters. */
  public void fill(Path file) throws IOException {
    fill(BloomFile.open(file));
  }

  void fill(BloomFile file) {
    if (!generation.isLike(file.shape(), file.hasher())) {
      throw new IllegalArgumentException(
          "the replacement was begun with "
              + Generation.describe(generation.shape(), generation.hasher())
              + ", but the file has "
              + Generation.describe(file.shape(), file.hasher())
              + "; build it with the same");
    }
    try {
      pieces().merge(file.words());
    } catch (LostPiece e) {
      throw lostPiece();
    }
  }

  private RuntimeException lostPiece() {
    pending();
    return catalog.lost("has lost a piece of its replacement");
  }

  /**
   * Makes this the generation that answers, and deletes the old one.
   *
   * @throws FilterFullException if it holds more keys than its rate allows
   * @throws IllegalStateException if it was aborted meanwhile
   */
  public void commit() {
    commit(true);
  }

  void commit(boolean filled) {
    pending();
    long bits;
    try {
      bits = pieces().countBits();
    } catch (LostPiece e) {
      throw lostPiece();
    }
    if (bits > generation.shape().limit()) {
      throw new FilterFullException(generation.shape().capacity());
    }
    catalog.count(generation, Math.max(0, bits - room.report()));
    change(manifest -> manifest.switched(filled));
    clearPrevious(catalog);
  }

  /** Drops the new generation, unless it has been committed. The old one goes on as it was. */
  public void abort() {
    Manifest found;
    do {
      found = catalog.read();
    } while (isPending(found) && !catalog.swap(found, found.abandoned()));
    Generation current = found.current();
    if (current != null && current.id() == id()) {
      return;
    }
    clearPrevious(catalog);
    pieces().delete();
  }

  <T extends Exception> T abortAfter(T failure) {
    try {
      abort();
    } catch (RuntimeException e) {
      failure.addSuppressed(e);
    }
    return failure;
  }

  private boolean isPending(Manifest manifest) {
    Generation next = manifest.next();
    return next != null && next.id() == id();
  }

  private Manifest pending() {
    Manifest found = catalog.read();
    if (!isPending(found)) {
      throw displaced(catalog);
    }
    return found;
  }

  private void change(UnaryOperator<Manifest> change) {
    Manifest found = pending();
    while (!catalog.swap(found, change.apply(found))) {
      found = pending();
    }
  }

  private static IllegalStateException displaced(Catalog catalog) {
    return new IllegalStateException(
        "this replacement of " + catalog + " is no longer under way; begin another");
  }

  private Pieces pieces() {
    return new Pieces(catalog, generation, replicas);
  }

  /**
   * Deletes the generation that was replaced or given up, if there is one; returns the manifest.
   */
  static Manifest clearPrevious(Catalog catalog) {
    while (true) {
      Manifest found = catalog.read();
      Generation previous = found.previous();
      if (previous == null) {
        return found;
      }
      new Pieces(catalog, previous, catalog.replicas(found)).delete();
      catalog.swap(found, found.cleared());
    }
  }
}
