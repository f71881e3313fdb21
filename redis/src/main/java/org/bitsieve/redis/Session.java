package org.bitsieve.redis;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.FilterUnavailableException;

/** One client's dealings with a shared filter, through any replacements. Thread-safe. */
final class Session {
  /*
   * The manifest is cached, and pieces tell when it is out of date: one that is gone, or that names a
   * replacement not known here, makes the client read it again. A replacement is announced in every
   * piece before its begin returns, and an old generation takes adds until it is gone. So whichever
   * generation answers a reader has every key whose add was acknowledged.
   */

  /** Hashes a batch of keys as a generation does; each may have a seed of its own. */
  interface Keys extends Function<KeyHasher, long[]> {}

  /** Even a filter that meets no surprise checks this often that it is talking to a primary. */
  private static final long MAX_AGE_NANOS = 1_000_000_000;

  final Catalog catalog;

  private final Map<Long, Room> rooms = new ConcurrentHashMap<>();
  private final long origin;
  private volatile Manifest manifest;
  private volatile long readAt = System.nanoTime();

  /** A replacement that pieces still name, though it was given up. */
  private volatile long forgotten;

  Session(Catalog catalog, Manifest manifest) {
    this.catalog = catalog;
    this.manifest = manifest;
    origin = manifest.origin();
  }

  Manifest manifest() {
    return System.nanoTime() - readAt < MAX_AGE_NANOS ? manifest : refresh();
  }

  /** Any manifest that was once true is safe to act on, so threads may race here. */
  Manifest refresh() {
    Manifest fresh = catalog.read();
    if (fresh.current() == null || (fresh.origin() != 0 && fresh.origin() != origin)) {
      throw catalog.lost(fresh.current() == null ? "is gone" : "was lost and then created empty");
    }
    rooms.keySet().retainAll(fresh.writable().stream().map(Generation::id).toList());
    manifest = fresh;
    readAt = System.nanoTime();
    return fresh;
  }

  Generation current(Manifest known) {
    Generation current = known.current();
    if (current == null) {
      throw catalog.lost("is gone");
    }
    return current;
  }

  Room room(Generation generation) {
    return rooms.computeIfAbsent(generation.id(), id -> new Room(catalog, generation));
  }

  /** Runs an action on the current generation, and again if that was replaced under it. */
  <T> T onCurrent(Function<Generation, T> action) {
    for (Generation generation = current(manifest()); ; ) {
      try {
        return action.apply(generation);
      } catch (LostPiece e) {
        Generation now = current(refresh());
        if (now.id() == generation.id()) {
          throw catalog.lost("has lost piece " + e.piece);
        }
        generation = now;
      }
    }
  }

  boolean[] lookUp(Keys keys) {
    return onCurrent(
        generation -> {
          Probes probes = Probes.lookUp(catalog, generation, keys.apply(generation.hasher()));
          if (!probes.strangePieces.isEmpty()) {
            throw new LostPiece(probes.strangePieces.iterator().next());
          }
          return probes.answers;
        });
  }

  /** Returns how many keys the next add may have; 0 if the filter is full. */
  long roomForKeys() {
    long keys = room(current(manifest())).keys();
    // A full filter may have been replaced by a larger one.
    return keys > 0 ? keys : room(current(refresh())).keys();
  }

  FilterFullException full() {
    return new FilterFullException(current(manifest).shape().capacity());
  }

  /** A key is new only if it is so in every generation, so two clients cannot each win one. */
  boolean[] add(Keys keys, int count) {
    boolean[] isNew = new boolean[count];
    Arrays.fill(isNew, true);
    Set<Long> written = new HashSet<>();
    Map<Long, Integer> lostIn = new HashMap<>();
    for (Manifest known = manifest(); ; ) {
      Set<Long> named = new HashSet<>();
      boolean surprised = false;
      for (Generation generation : known.writable()) {
        if (written.add(generation.id())) {
          Probes probes =
              Probes.add(catalog, generation, keys.apply(generation.hasher()), known.replicas());
          for (int i = 0; i < count; i++) {
            isNew[i] &= probes.answers[i];
          }
          room(generation).spend(probes.bitsSet);
          named.addAll(probes.successors);
          if (!probes.strangePieces.isEmpty()) {
            surprised = true;
            lostIn.put(generation.id(), probes.strangePieces.iterator().next());
            new Pieces(catalog, generation, 0).deleteBlank(probes.strangePieces);
          }
        }
      }
      named.removeIf(id -> id == 0 || id == forgotten || written.contains(id));
      if (!surprised && named.isEmpty()) {
        return isNew;
      }
      known = refresh();
      Integer lost = lostIn.get(current(known).id());
      if (lost != null) {
        throw catalog.lost("has lost piece " + lost);
      }
      known.writable().forEach(generation -> named.remove(generation.id()));
      named.forEach(id -> forgotten = id);
    }
  }

  void flush() {
    try {
      rooms.values().forEach(Room::flush);
    } catch (FilterUnavailableException e) {
      // Only the estimate of the filter's fill suffers, and by little.
    }
  }
}
