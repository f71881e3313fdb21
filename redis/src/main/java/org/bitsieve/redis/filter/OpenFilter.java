package org.bitsieve.redis.filter;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.Health;
import org.bitsieve.redis.client.ServersChanged;
import org.bitsieve.redis.trust.Roster;
import org.bitsieve.store.FilterUnavailableException;
import org.jspecify.annotations.Nullable;

/** A shared filter as one client has opened it. It follows replacements. Thread-safe. */
public final class OpenFilter {
  /*
   * The manifest is cached, and pieces tell when it is out of date: one that is gone, or that holds a
   * notice not known here, makes the client read it again. A replacement is announced in every piece
   * before its begin returns, and an old generation takes adds until it is gone. So whichever
   * generation answers a reader has every key whose add was acknowledged.
   */

  /** The manifest and the servers are checked at least this often. */
  private static final long MAX_AGE_NANOS = 1_000_000_000;

  private record Cached(Manifest manifest, long readAt) {}

  public final Catalog catalog;

  private final Map<Long, SharedCapacity> capacities = new ConcurrentHashMap<>();
  private final long origin;
  private final @Nullable String source;
  private volatile @Nullable Cached cached;

  /** With a {@code source}, it uses only a filter that was built from that. */
  public OpenFilter(Catalog catalog, long origin, @Nullable String source) {
    this.catalog = catalog;
    this.origin = origin;
    this.source = source;
  }

  private Manifest cachedOr(Supplier<Manifest> read) {
    Cached known = cached;
    long now = System.nanoTime();
    return known != null && now - known.readAt < MAX_AGE_NANOS ? known.manifest : read.get();
  }

  private Manifest manifest() {
    return cachedOr(this::refresh);
  }

  /** Any manifest that was once true is safe to act on, so threads may race here. */
  private Manifest refresh() {
    long readAt = System.nanoTime();
    Manifest fresh = catalog.keeper.read();
    if (fresh.isDoubted(current(fresh))) {
      throw catalog.doubted();
    }
    capacities.keySet().retainAll(fresh.writable().stream().map(Generation::id).toList());
    cached = new Cached(fresh, readAt);
    return fresh;
  }

  /** Returns the manifest even if the filter may have lost keys, so never to answer a lookup. */
  private Manifest unchecked() {
    return catalog.peek().manifest().with(Roster.NONE);
  }

  /** Returns the current generation, for its parameters alone. */
  public Generation describe() {
    return current(cachedOr(this::unchecked));
  }

  private Generation current(Manifest known) {
    Generation current = known.current();
    if (current == null || (source != null && !source.equals(known.source()))) {
      throw catalog.lost("is gone");
    }
    if (known.origin() != 0 && known.origin() != origin) {
      throw catalog.lost("was lost and then created empty");
    }
    return current;
  }

  private SharedCapacity capacity(Generation generation) {
    return capacities.computeIfAbsent(
        generation.id(), id -> new SharedCapacity(catalog, generation));
  }

  /** Returns the health from the clients' reports, with no check for lost keys. */
  public Health health() {
    Generation current = current(unchecked());
    return current.shape().health(capacity(current).report());
  }

  /** Runs an action on the current generation, and again if that or the servers have changed. */
  public <T> T onCurrent(Function<Pieces, T> action) {
    return onCurrent(manifest(), this::refresh, action);
  }

  /** As {@link #onCurrent(Function)}, even if the filter may have lost keys. */
  public <T> T onUnchecked(Function<Pieces, T> action) {
    return onCurrent(unchecked(), this::unchecked, action);
  }

  private <T> T onCurrent(Manifest first, Supplier<Manifest> reread, Function<Pieces, T> action) {
    for (Manifest known = first; ; ) {
      Generation generation = current(known);
      try {
        return action.apply(new Pieces(catalog, generation, known.roster()));
      } catch (LostPiece e) {
        known = reread.get();
        if (current(known).id() == generation.id()) {
          throw catalog.lost("has lost piece " + e.piece);
        }
      } catch (ServersChanged e) {
        known = withNewRoster(known, e);
      }
    }
  }

  /** Returns a manifest with which a failed call may succeed, or throws the failure. */
  private Manifest withNewRoster(Manifest known, ServersChanged failure) {
    Manifest fresh = refresh();
    if (fresh.roster().equals(known.roster())) {
      throw failure;
    }
    return fresh;
  }

  /** Fills and returns {@code answers}. */
  public boolean[] lookUp(KeyBatch keys, boolean[] answers) {
    Objects.checkFromIndexSize(0, keys.size(), answers.length);
    for (int from = 0; from < keys.size(); from += KeyBatch.MAX_STEP) {
      KeyBatch step = keys.step(from);
      boolean[] found = onCurrent(pieces -> Probes.lookUp(pieces, step));
      System.arraycopy(found, 0, answers, from, step.size());
    }
    return answers;
  }

  /** Fills and returns {@code isNew}. */
  public boolean[] add(KeyBatch keys, boolean[] isNew) {
    Objects.checkFromIndexSize(0, keys.size(), isNew.length);
    for (int from = 0, count; from < keys.size(); from += count) {
      count = keysThatFit(keys.step(from));
      if (count == 0) {
        long capacity = describe().shape().capacity();
        throw new FilterFullException(capacity, "replace it with a larger one").after(from);
      }
      System.arraycopy(addStep(keys.part(from, count)), 0, isNew, from, count);
    }
    return isNew;
  }

  /** Returns how many of the first keys the next add may have. */
  private int keysThatFit(KeyBatch keys) {
    long fit = capacity(current(manifest())).keys();
    // A full filter may have been replaced by a larger one.
    fit = fit > 0 ? fit : capacity(current(refresh())).keys();
    if (fit > 0) {
      return (int) Math.min(fit, keys.size());
    }
    // Keys that a full filter holds are still added: a replacement needs them.
    boolean[] present = lookUp(keys, new boolean[keys.size()]);
    return (int) IntStream.range(0, present.length).takeWhile(i -> present[i]).count();
  }

  /** Writes a batch into every generation, and again wherever the manifest has changed. */
  private boolean[] addStep(KeyBatch keys) {
    // A key is new only if it is so in every generation, so two clients cannot each win one.
    boolean[] isNew = new boolean[keys.size()];
    Arrays.fill(isNew, true);
    // By generation id: the roster whose servers have the batch, and a piece that was missing.
    Map<Long, Roster> written = new HashMap<>();
    Map<Long, Integer> lostPieces = new HashMap<>();
    for (Manifest known = manifest(); ; ) {
      boolean isOutdated = false;
      try {
        for (Generation generation : known.writable()) {
          if (known.roster().equals(written.get(generation.id()))) {
            continue;
          }
          Probes probes = Probes.add(new Pieces(catalog, generation, known.roster()), keys);
          // A repeat for the sake of a new replica finds the keys that it has itself added.
          if (written.put(generation.id(), known.roster()) == null) {
            for (int i = 0; i < isNew.length; i++) {
              isNew[i] &= probes.answers[i];
            }
          }
          capacity(generation).spend(probes.bitsSet);
          probes.lostPieces.forEach(piece -> lostPieces.put(generation.id(), piece));
          isOutdated |= !probes.lostPieces.isEmpty() || probes.latestNotice > known.lastId();
        }
      } catch (ServersChanged e) {
        known = withNewRoster(known, e);
        continue;
      }
      if (!isOutdated) {
        return isNew;
      }
      known = refresh();
      Integer lost = lostPieces.get(current(known).id());
      if (lost != null) {
        throw catalog.lost("has lost piece " + lost);
      }
    }
  }

  public void flush() {
    try {
      capacities.values().forEach(SharedCapacity::flush);
    } catch (FilterUnavailableException e) {
      // Only the estimate of the filter's fill suffers, and by little.
    }
  }
}
