package org.bitsieve.redis.filter;

import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.redis.client.ServersChanged;
import org.bitsieve.redis.trust.Roster;
import org.bitsieve.spi.BloomFile;
import org.bitsieve.spi.BloomShape;
import org.jspecify.annotations.Nullable;

/**
 * A generation from its begin until it is committed or aborted. Thread-safe.
 *
 * @param missesAdds whether the generation being replaced may have taken adds before this one began
 */
public record NextGeneration(
    Catalog catalog, Generation generation, SharedCapacity capacity, boolean missesAdds) {
  public NextGeneration(Catalog catalog, Generation generation, boolean missesAdds) {
    this(catalog, generation, new SharedCapacity(catalog, generation), missesAdds);
  }

  /** Returns one that is ready, or null if another client changed the manifest first. */
  public static @Nullable NextGeneration begin(
      Catalog catalog, Manifest found, String source, BloomShape shape, KeyHasher hasher) {
    requireMemory(catalog, shape);
    Generation current = found.current();
    Generation next =
        Generation.create(found.lastId(), current == null ? 0 : 1 - current.side(), hasher, shape);
    // Before the swap, so that once a manifest has a generation, nobody reads a lost filter.
    boolean hadOrphans = found.isEmpty() && OrphanPieces.delete(catalog, found.roster());
    if (!catalog.swap(found, found.withSource(source).preparing(next))) {
      return null;
    }
    NextGeneration unready = new NextGeneration(catalog, next, true);
    boolean[] hadAdds = {false};
    unready.orAbort(
        () -> {
          unready.onPieces(Pieces::create);
          long notice = unready.change(Manifest::prepared).lastId();
          if (current != null) {
            confirmed(catalog, current, pieces -> hadAdds[0] = pieces.announce(notice));
          }
        });
    return new NextGeneration(catalog, next, hadOrphans || hadAdds[0]);
  }

  /** Otherwise a server that evicts would drop all its other keys before this failed. */
  private static void requireMemory(Catalog catalog, BloomShape shape) {
    long bytes = Long.BYTES * shape.words();
    long limit = catalog.client.memoryLimit();
    if (limit > 0 && bytes > limit) {
      String sizes =
          String.format(Locale.ROOT, "needs %,d bytes, but Redis's maxmemory is %,d", bytes, limit);
      throw catalog.unavailable(sizes + "; raise that, or ask for a smaller filter");
    }
  }

  public void add(KeyBatch keys) {
    for (int from = 0; from < keys.size(); from += KeyBatch.MAX_STEP) {
      KeyBatch step = keys.step(from);
      onPieces(pieces -> capacity.spend(Probes.add(pieces, step).requireWhole().bitsSet));
      if (capacity.isOverfull()) {
        throw new FilterFullException(generation.shape().capacity());
      }
    }
  }

  public void fill(BloomFile file) {
    if (!generation.shape().equals(file.shape()) || !generation.hasher().equals(file.hasher())) {
      throw new IllegalArgumentException(
          "the replacement was begun with %s, but the file has %s; build it with the same"
              .formatted(
                  describe(generation.shape(), generation.hasher()),
                  describe(file.shape(), file.hasher())));
    }
    onPieces(pieces -> pieces.merge(file.words()));
  }

  private static String describe(BloomShape shape, KeyHasher hasher) {
    return String.format(
        Locale.ROOT, "capacity %,d, rate %s, %s", shape.capacity(), shape.fpp(), hasher);
  }

  /**
   * Runs writes until they have reached every server of a roster that is still in force when they
   * end. They may be run more than once.
   */
  private static void confirmed(Catalog catalog, Generation generation, Consumer<Pieces> writes) {
    Roster now = catalog.keeper.read().roster();
    ServersChanged failure = null;
    for (Roster used = null; !now.equals(used); now = catalog.keeper.read().roster()) {
      used = now;
      try {
        writes.accept(new Pieces(catalog, generation, used));
        failure = null;
      } catch (ServersChanged e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  @SuppressWarnings("UnusedException") // It carries only a piece's number.
  private void onPieces(Consumer<Pieces> work) {
    try {
      confirmed(catalog, generation, work);
    } catch (LostPiece e) {
      pending();
      throw catalog.lost("has lost a piece of its replacement");
    }
  }

  /** Makes it the current generation. It was {@code filled} unless the filter begins empty. */
  public void commit(boolean filled) {
    pending();
    long[] bits = {0};
    onPieces(pieces -> bits[0] = pieces.countBits());
    if (bits[0] > generation.shape().limit()) {
      throw new FilterFullException(generation.shape().capacity());
    }
    catalog.count(generation, Math.max(0, bits[0] - capacity.report()));
    change(manifest -> manifest.switched(filled));
    clearPrevious(catalog);
  }

  /** Does nothing once it has been committed. */
  public void abort() {
    Manifest found;
    do {
      found = catalog.keeper.recover(/* asChosen= */ false);
    } while (isPending(found) && !catalog.swap(found, found.aborted()));
    Generation current = found.current();
    if (current == null || current.id() != generation.id()) {
      clearPrevious(catalog);
      confirmed(catalog, generation, Pieces::delete);
    }
  }

  public static void abortAny(Catalog catalog) {
    Generation next = catalog.peek().manifest().next();
    if (next != null) {
      new NextGeneration(catalog, next, false).abort();
    }
  }

  /** Runs some steps, and aborts if they fail. */
  public void orAbort(Runnable steps) {
    try {
      steps.run();
    } catch (RuntimeException failure) {
      try {
        abort();
      } catch (RuntimeException e) {
        failure.addSuppressed(e);
      }
      throw failure;
    }
  }

  private boolean isPending(Manifest manifest) {
    Generation next = manifest.next();
    return next != null && next.id() == generation.id();
  }

  private Manifest pending() {
    Manifest found = catalog.keeper.read();
    if (!isPending(found) || found.isDoubted(generation)) {
      throw new IllegalStateException(
          "this replacement of " + catalog + " is no longer under way; begin another");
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

  /** Deletes the generation that was replaced or aborted, if there is one. */
  public static void clearPrevious(Catalog catalog) {
    Manifest found = catalog.keeper.read();
    while (found.previous() != null) {
      confirmed(catalog, found.previous(), Pieces::delete);
      catalog.swap(found, found.cleared());
      found = catalog.keeper.read();
    }
  }
}
