package org.bitsieve.redis;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.key.ByteSlices;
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
  private final String fingerprint;
  private final SharedBloomFilter filter;

  /** The roster that was last read, which is enough for pins: lost ones are restored. */
  private final AtomicReference<@Nullable Roster> roster;

  GuardFilter(Catalog catalog, String fingerprint) {
    this(catalog, fingerprint, new AtomicReference<>());
  }

  private GuardFilter(
      Catalog catalog, String fingerprint, AtomicReference<@Nullable Roster> roster) {
    this.roster = roster;
    this.catalog = catalog;
    this.fingerprint = fingerprint;
    filter = new SharedBloomFilter(new Session(catalog, 0, fingerprint));
  }

  /** Returns a view whose round trips take no longer than this. */
  GuardFilter within(Duration most) {
    Catalog impatient = new Catalog(catalog.link.within(most), catalog.name, catalog.policy);
    return new GuardFilter(impatient, fingerprint, roster);
  }

  /** Returns the manifest, once nothing that it does not list can answer a lookup. */
  Manifest settle() {
    while (true) {
      Manifest found =
          roster.get() == null ? catalog.trust.recoverAsChosen() : catalog.trust.recover();
      if (isPlain(found)) {
        throw new FilterUnavailableException(
            catalog + " is not a cache guard's; give the guard another name", null);
      } else if (found.source().startsWith(DROPPING)) {
        Strays.delete(catalog, found.roster());
        Strays.sync(catalog, found.roster());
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

  /** Runs writes with the last roster, and once more with a new one if the servers have changed. */
  Roster withRoster(Consumer<Roster> writes) {
    Roster known = roster.get();
    if (known != null) {
      try {
        writes.accept(known);
        return known;
      } catch (FilterUnavailableException e) {
        if (!ServersChanged.caused(e) || settle().roster().equals(known)) {
          throw e;
        }
      }
    }
    Roster fresh = settle().roster();
    writes.accept(fresh);
    return fresh;
  }

  boolean[] mightContain(List<byte[]> keys) {
    boolean[] present = new boolean[keys.size()];
    filter.mightContain(Keys.slices(keys), present);
    return present;
  }

  /**
   * Makes sure that no reader denies these keys. Returns false if the filter was full and so was
   * dropped.
   */
  boolean add(List<byte[]> keys) {
    ByteSlices slices = Keys.slices(keys);
    try {
      filter.add(slices, new boolean[keys.size()]);
    } catch (FilterFullException e) {
      drop();
      return false;
    } catch (FilterUnavailableException e) {
      addByManifest(KeyBatch.of(slices));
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
        long[] hashes = keys.part(0, keys.size()).apply(generation.hasher());
        Probes.add(catalog, generation, hashes, found.roster());
      }
      // This shows that it is unchanged, and that no replica has an older one.
      if (catalog.swap(found, found)) {
        return;
      }
    }
  }

  void flush() {
    filter.session.flush();
  }
}
