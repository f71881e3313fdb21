package org.bitsieve.redis;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.FilterUnavailableException;
import org.jspecify.annotations.Nullable;

/** One client's dealings with a shared filter, through any replacements. Thread-safe. */
final class Session {
  /*
   * The manifest is cached, and pieces tell when it is out of date: one that is gone, or that holds a
   * notice not known here, makes the client read it again. A replacement is announced in every piece
   * before its begin returns, and an old generation takes adds until it is gone. So whichever
   * generation answers a reader has every key whose add was acknowledged.
   */

  /** Hashes a batch of keys as a generation does; each may have a seed of its own. */
  interface Keys extends Function<KeyHasher, long[]> {}

  /** Even a filter that meets no surprise checks its servers this often. */
  private static final long MAX_AGE_NANOS = 1_000_000_000;

  private record Cached(Manifest manifest, long readAt) {}

  final Catalog catalog;

  private final Map<Long, SharedCapacity> capacities = new ConcurrentHashMap<>();
  private final long origin;
  private final @Nullable String source;
  private volatile @Nullable Cached cached;

  /** With a {@code source}, it uses only a filter that was built from that. */
  Session(Catalog catalog, long origin, @Nullable String source) {
    this.catalog = catalog;
    this.origin = origin;
    this.source = source;
  }

  private @Nullable Manifest recent() {
    Cached known = cached;
    return known != null && System.nanoTime() - known.readAt < MAX_AGE_NANOS
        ? known.manifest
        : null;
  }

  Manifest manifest() {
    Manifest recent = recent();
    return recent != null ? recent : refresh();
  }

  /** Any manifest that was once true is safe to act on, so threads may race here. */
  private Manifest refresh() {
    long readAt = System.nanoTime();
    Manifest fresh = catalog.read();
    if (fresh.isDoubted(current(fresh))) {
      throw catalog.doubted();
    }
    capacities.keySet().retainAll(fresh.writable().stream().map(Generation::id).toList());
    cached = new Cached(fresh, readAt);
    return fresh;
  }

  /** Returns the manifest even if the filter may have lost keys, so never to answer a lookup. */
  Manifest unchecked() {
    return catalog.peek().manifest().with(Roster.NONE);
  }

  /** Returns the current generation, for its parameters alone. */
  Generation describe() {
    Manifest recent = recent();
    return current(recent != null ? recent : unchecked());
  }

  Generation current(Manifest known) {
    Generation current = known.current();
    if (current == null || (source != null && !source.equals(known.source()))) {
      throw catalog.lost("is gone");
    }
    if (known.origin() != 0 && known.origin() != origin) {
      throw catalog.lost("was lost and then created empty");
    }
    return current;
  }

  SharedCapacity capacity(Generation generation) {
    return capacities.computeIfAbsent(
        generation.id(), id -> new SharedCapacity(catalog, generation));
  }

  /**
   * Runs an action on the current generation, and again if that or the servers changed under it.
   */
  <T> T onCurrent(BiFunction<Generation, Roster, T> action) {
    return onCurrent(manifest(), this::refresh, action);
  }

  /** As {@link #onCurrent(BiFunction)}, even if the filter may have lost keys. */
  <T> T onUnchecked(BiFunction<Generation, Roster, T> action) {
    return onCurrent(unchecked(), this::unchecked, action);
  }

  private <T> T onCurrent(
      Manifest first, Supplier<Manifest> reread, BiFunction<Generation, Roster, T> action) {
    for (Manifest known = first; ; ) {
      Generation generation = current(known);
      try {
        return action.apply(generation, known.roster());
      } catch (LostPiece e) {
        known = reread.get();
        if (current(known).id() == generation.id()) {
          throw catalog.lost("has lost piece " + e.piece);
        }
      } catch (FilterUnavailableException e) {
        known = withNewRoster(known, e);
      }
    }
  }

  /** Returns a manifest with which a failed call may succeed, or throws the failure. */
  private Manifest withNewRoster(Manifest known, FilterUnavailableException failure) {
    Manifest fresh = ServersChanged.caused(failure) ? refresh() : known;
    if (fresh.roster().equals(known.roster())) {
      throw failure;
    }
    return fresh;
  }

  boolean[] lookUp(Keys keys) {
    return onCurrent(
        (generation, roster) -> {
          Probes probes =
              Probes.lookUp(catalog, generation, keys.apply(generation.hasher()), roster);
          if (!probes.missingOrStalePieces.isEmpty()) {
            throw new LostPiece(probes.missingOrStalePieces.iterator().next());
          }
          return probes.answers;
        });
  }

  /** Returns how many keys the next add may have; 0 if the filter is full. */
  long keysThatFit() {
    long keys = capacity(current(manifest())).keys();
    // A full filter may have been replaced by a larger one.
    return keys > 0 ? keys : capacity(current(refresh())).keys();
  }

  FilterFullException full() {
    return new FilterFullException(describe().shape().capacity(), "replace it with a larger one");
  }

  boolean[] add(Keys keys, int count) {
    Add add = new Add(keys, count);
    for (Manifest known = manifest(); ; ) {
      try {
        if (!add.writeAll(known)) {
          return add.isNew;
        }
      } catch (FilterUnavailableException e) {
        known = withNewRoster(known, e);
        continue;
      }
      known = refresh();
      Integer lost = add.lostPieces.get(current(known).id());
      if (lost != null) {
        throw catalog.lost("has lost piece " + lost);
      }
    }
  }

  /** One batch on its way into every generation. */
  private final class Add {
    /** A key is new only if it is so in every generation, so two clients cannot each win one. */
    final boolean[] isNew;

    /** By generation id. */
    final Map<Long, Integer> lostPieces = new HashMap<>();

    /** The roster whose servers have the batch, by generation id. */
    private final Map<Long, Roster> written = new HashMap<>();

    private final Keys keys;

    Add(Keys keys, int count) {
      this.keys = keys;
      isNew = new boolean[count];
      Arrays.fill(isNew, true);
    }

    /** Writes what is still unwritten, and tells whether the manifest must be read again. */
    boolean writeAll(Manifest known) {
      boolean surprised = false;
      for (Generation generation : known.writable()) {
        if (!known.roster().equals(written.get(generation.id()))) {
          surprised |= write(generation, known);
        }
      }
      return surprised;
    }

    private boolean write(Generation generation, Manifest known) {
      Probes probes =
          Probes.add(catalog, generation, keys.apply(generation.hasher()), known.roster());
      // A repeat for the sake of a new replica finds the keys that it has itself added.
      if (written.put(generation.id(), known.roster()) == null) {
        for (int i = 0; i < isNew.length; i++) {
          isNew[i] &= probes.answers[i];
        }
      }
      capacity(generation).spend(probes.bitsSet);
      probes.missingOrStalePieces.forEach(piece -> lostPieces.put(generation.id(), piece));
      probes.notices.removeIf(known::explains);
      return !probes.missingOrStalePieces.isEmpty() || !probes.notices.isEmpty();
    }
  }

  void flush() {
    try {
      capacities.values().forEach(SharedCapacity::flush);
    } catch (FilterUnavailableException e) {
      // Only the estimate of the filter's fill suffers, and by little.
    }
  }
}
