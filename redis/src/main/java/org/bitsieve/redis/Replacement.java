package org.bitsieve.redis;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.spi.BloomFile;
import org.bitsieve.spi.BloomShape;
import org.bitsieve.store.FilterUnavailableException;
import org.jspecify.annotations.Nullable;

/**
 * A new generation of a shared filter, which nobody reads until {@link #commit}. From the moment
 * that it is begun, it also gets every client's adds. So read the data to fill it only after that.
 *
 * <p>It lasts until it is committed or aborted, even if this process ends. Thread-safe.
 */
public final class Replacement {
  private final Catalog catalog;
  private final Generation generation;
  private final SharedCapacity capacity;

  /** Whether the generation being replaced has, or may have, taken adds before this one began. */
  final boolean missesAdds;

  Replacement(Catalog catalog, Generation generation, boolean missesAdds) {
    this.catalog = catalog;
    this.generation = generation;
    this.missesAdds = missesAdds;
    capacity = new SharedCapacity(catalog, generation);
  }

  /** Returns a replacement that is ready, or null if another client changed the manifest first. */
  static @Nullable Replacement begin(
      Catalog catalog, Manifest found, String source, BloomShape shape, KeyHasher hasher) {
    requireMemory(catalog, shape);
    Generation current = found.current();
    Generation next =
        Generation.create(found.lastId(), current == null ? 0 : 1 - current.side(), hasher, shape);
    // Before the swap, so that a manifest with any generation means that no lost filter is still
    // being read.
    boolean strays = found.isEmpty() && Strays.delete(catalog, found.roster());
    if (!catalog.swap(found, found.withSource(source).preparing(next))) {
      return null;
    }
    Replacement unready = new Replacement(catalog, next, true);
    try {
      unready.onPieces(Pieces::create);
      long notice = unready.change(Manifest::prepared).lastId();
      boolean added =
          current != null
              && catalog.confirmed(roster -> new Pieces(catalog, current, roster).announce(notice));
      return new Replacement(catalog, next, strays || added);
    } catch (RuntimeException e) {
      throw unready.abortAfter(e);
    }
  }

  /** Otherwise a server that evicts would drop all its other keys before this failed. */
  private static void requireMemory(Catalog catalog, BloomShape shape) {
    long bytes = Long.BYTES * shape.words();
    long limit = catalog.link.memoryLimit();
    if (limit > 0 && bytes > limit) {
      throw new FilterUnavailableException(
          String.format(
              Locale.ROOT,
              "%s needs %,d bytes, but Redis's maxmemory is %,d; raise that, or ask for a smaller filter",
              catalog,
              bytes,
              limit),
          null);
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
      long[] hashes = keys.part(from, count).apply(generation.hasher());
      onPieces(
          pieces -> {
            Probes probes = Probes.add(catalog, generation, hashes, pieces.roster());
            if (!probes.missingOrStalePieces.isEmpty()) {
              throw new LostPiece(probes.missingOrStalePieces.iterator().next());
            }
            capacity.spend(probes.bitsSet);
          });
      if (capacity.isOverfull()) {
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
    onPieces(pieces -> pieces.merge(file.words()));
  }

  private void onPieces(Consumer<Pieces> work) {
    fromPieces(
        pieces -> {
          work.accept(pieces);
          return true;
        });
  }

  @SuppressWarnings("UnusedException") // It carries only a piece's number.
  private <T> T fromPieces(Function<Pieces, T> work) {
    try {
      return catalog.confirmed(roster -> work.apply(new Pieces(catalog, generation, roster)));
    } catch (LostPiece e) {
      pending();
      throw catalog.lost("has lost a piece of its replacement");
    }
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
    long bits = fromPieces(Pieces::countBits);
    if (bits > generation.shape().limit()) {
      throw new FilterFullException(generation.shape().capacity());
    }
    catalog.count(generation, Math.max(0, bits - capacity.report()));
    change(manifest -> manifest.switched(filled));
    clearPrevious(catalog);
  }

  /** Drops the new generation, unless it has been committed. The old one goes on as it was. */
  public void abort() {
    Manifest found;
    do {
      found = catalog.trust.recover();
    } while (isPending(found) && !catalog.swap(found, found.abandoned()));
    Generation current = found.current();
    if (current != null && current.id() == id()) {
      return;
    }
    clearPrevious(catalog);
    delete(catalog, generation);
  }

  static void abortAny(Catalog catalog) {
    Generation next = catalog.peek().manifest().next();
    if (next != null) {
      new Replacement(catalog, next, false).abort();
    }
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
    if (!isPending(found) || found.isDoubted(generation)) {
      throw displaced(catalog);
    }
    return found;
  }

  private Manifest change(UnaryOperator<Manifest> change) {
    while (true) {
      Manifest found = pending();
      Manifest changed = change.apply(found);
      if (catalog.swap(found, changed)) {
        return changed;
      }
    }
  }

  private static IllegalStateException displaced(Catalog catalog) {
    return new IllegalStateException(
        "this replacement of " + catalog + " is no longer under way; begin another");
  }

  private static void delete(Catalog catalog, Generation generation) {
    catalog.confirmed(
        roster -> {
          new Pieces(catalog, generation, roster).delete();
          return true;
        });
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
      delete(catalog, previous);
      catalog.swap(found, found.cleared());
    }
  }
}
