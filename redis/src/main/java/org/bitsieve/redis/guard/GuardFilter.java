package org.bitsieve.redis.guard;

import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.redis.client.RedisCommand;
import org.bitsieve.redis.client.ServersChanged;
import org.bitsieve.redis.filter.Catalog;
import org.bitsieve.redis.filter.Generation;
import org.bitsieve.redis.filter.KeyBatch;
import org.bitsieve.redis.filter.Manifest;
import org.bitsieve.redis.filter.OpenFilter;
import org.bitsieve.redis.filter.OrphanPieces;
import org.bitsieve.redis.filter.Pieces;
import org.bitsieve.redis.filter.Probes;
import org.bitsieve.redis.trust.Roster;
import org.bitsieve.spi.Keys;
import org.bitsieve.store.FilterUnavailableException;
import org.jspecify.annotations.Nullable;

/** A guard's filter in Redis, which it drops whenever it cannot be proved complete. Thread-safe. */
final class GuardFilter {
  /*
   * Only a committed replacement is ever current, so "current" means complete.
   *
   * Dropping has three steps: the manifest loses its generations and gets a source that says so; the
   * pieces are deleted; the source is set again. No write returns between the first and the last,
   * since other instances may still be reading those pieces. A flush is taken up at the first step.
   */
  private static final String DROPPING = "dropping ";

  final Catalog catalog;
  final String fingerprint;
  final OpenFilter filter;
  final Pins pins;

  /** The roster that was last read, which is enough for pins: lost ones are restored. */
  private final AtomicReference<@Nullable Roster> roster;

  GuardFilter(Catalog catalog, String fingerprint, AtomicReference<@Nullable Roster> roster) {
    this.roster = roster;
    this.catalog = catalog;
    this.fingerprint = fingerprint;
    filter = new OpenFilter(catalog, 0, fingerprint);
    pins = new Pins(this);
  }

  /** Returns the manifest, once nothing that it does not list can answer a lookup. */
  Manifest settle() {
    while (true) {
      Manifest found = catalog.keeper.recover(/* asChosen= */ roster.get() == null);
      if (isPlain(found)) {
        throw catalog.unavailable("is not a cache guard's; give the guard another name");
      } else if (found.source().startsWith(DROPPING)) {
        OrphanPieces.delete(catalog, found.roster());
        OrphanPieces.sync(catalog, found.roster());
        catalog.swap(found, found.withSource(fingerprint));
      } else if ((found.isEmpty() && found.source().isEmpty())
          || found.generations().stream().anyMatch(found::isDoubted)) {
        beginDrop(found);
      } else {
        roster.set(found.roster());
        return found;
      }
    }
  }

  /** A guard of release 0.1 recorded no source, but always trimmed keys and drew a random seed. */
  private static boolean isPlain(Manifest found) {
    if (!found.source().isEmpty()) {
      return !found.namesAGuard();
    }
    return found.origin() != 0
        || found.generations().stream()
            .map(Generation::hasher)
            .anyMatch(hasher -> hasher.seed() == 0 || !hasher.trims());
  }

  private boolean beginDrop(Manifest found) {
    Manifest none = Manifest.NONE.with(found.roster().doubting(0));
    return catalog.swap(found, none.withSource(DROPPING + UUID.randomUUID()));
  }

  /** Drops the complete filter and the one being rebuilt, for every reader. */
  void drop() {
    Manifest found;
    do {
      found = settle();
    } while (!(found.isEmpty() ? catalog.swap(found, found) : beginDrop(found)));
    settle();
  }

  /** Tells whether its generations, if it has any, were built from this guard's keys. */
  boolean isOurs(Manifest found) {
    return found.isEmpty() || found.source().equals(fingerprint);
  }

  /** Writes with the last roster, or a new one if the servers have changed. Returns that roster. */
  Roster write(RedisCommand command) {
    Roster known = roster.get();
    if (known != null) {
      try {
        catalog.write(command, known);
        return known;
      } catch (ServersChanged e) {
        if (settle().roster().equals(known)) {
          throw e;
        }
      }
    }
    Roster fresh = settle().roster();
    catalog.write(command, fresh);
    return fresh;
  }

  /** Makes sure that no reader denies these keys. Returns false if it dropped a full filter. */
  boolean add(List<byte[]> keys) {
    KeyBatch batch = KeyBatch.of(Keys.slices(keys));
    try {
      filter.add(batch, new boolean[keys.size()]);
    } catch (FilterFullException e) {
      drop();
      return false;
    } catch (FilterUnavailableException e) {
      addByManifest(batch);
    }
    return true;
  }

  /** With no whole filter of ours, no piece would tell of a change; so the manifest must. */
  private void addByManifest(KeyBatch keys) {
    while (true) {
      Manifest found = settle();
      if (!isOurs(found)) {
        // We cannot know what these keys are to the instances that built it.
        beginDrop(found);
        continue;
      }
      for (Generation generation : found.writable()) {
        Probes.add(new Pieces(catalog, generation, found.roster()), keys);
      }
      // This shows that it is unchanged, and that no replica has an older one.
      if (catalog.swap(found, found)) {
        return;
      }
    }
  }
}
