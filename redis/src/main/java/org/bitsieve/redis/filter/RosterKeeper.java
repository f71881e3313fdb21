package org.bitsieve.redis.filter;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.bitsieve.redis.client.NodeInfo;
import org.bitsieve.redis.filter.Catalog.Reading;
import org.bitsieve.redis.trust.Fence;
import org.bitsieve.redis.trust.Roster;
import org.bitsieve.redis.trust.RosterChanges;
import org.bitsieve.store.FilterUnavailableException;
import org.jspecify.annotations.Nullable;

/** Checks the servers against a filter's {@link Roster}, and keeps that up to date. Thread-safe. */
public final class RosterKeeper {
  private final Catalog catalog;
  private final AtomicBoolean updating = new AtomicBoolean();

  /** The last roster that was trusted, for when the stored one is lost. */
  private volatile Roster remembered = Roster.NONE;

  /** The epochs that have ended. A server that still has one was cut off at the time. */
  private final Set<Long> pastEpochs = ConcurrentHashMap.newKeySet();

  RosterKeeper(Catalog catalog) {
    this.catalog = catalog;
  }

  /** Reads the manifest, and throws unless the servers are trusted or it has no generation. */
  public Manifest read() {
    Reading reading = inspect();
    if (!isTrusted(reading) && !reading.manifest().isEmpty()) {
      FilterUnavailableException doubted = catalog.doubted();
      try {
        storeDoubt(reading);
      } catch (FilterUnavailableException e) {
        // This client may only read, or Redis is away. The next read tries again.
        doubted.addSuppressed(e);
      }
      throw doubted;
    }
    return reading.manifest();
  }

  /**
   * Stores a reason for doubt that another client, or a later one, might not see. A primary that is
   * not listed needs no such record: every client sees that, and the listed one may yet return.
   */
  private void storeDoubt(Reading reading) {
    Manifest found = reading.manifest();
    Roster roster = found.roster();
    if ((roster.hasChangedData(reading.primaries()) || pastEpochs.contains(roster.epoch()))
        && !found.generations().stream().allMatch(found::isDoubted)) {
      catalog.swap(found, found.with(roster.withNewEpoch().doubting(found.lastId())), Roster.NONE);
    }
  }

  /**
   * Returns the manifest with a roster that accounts for the present servers. If the old one did
   * not, every generation so far is doubted from now on.
   *
   * @param asChosen whether a roster that is still trusted gets the user's number of replicas
   */
  public Manifest recover(boolean asChosen) {
    while (true) {
      Reading reading = inspect();
      Manifest found = reading.manifest();
      Roster old = found.roster();
      if (!isTrusted(reading)) {
        old = old.epoch() == 0 && found.isEmpty() ? remembered : old;
        old = old.doubting(found.isEmpty() ? 0 : found.lastId());
      } else if (!asChosen || chosen(old).equals(old)) {
        return found;
      }
      Manifest renewed = renew(reading, chosen(old));
      if (renewed != null) {
        return renewed;
      }
    }
  }

  /** Trusts the present servers, because the user says that they hold every key. */
  public void accept() {
    while (true) {
      Reading reading = survey();
      Manifest found = reading.manifest();
      if (found.isEmpty() && !found.namesAGuard()) {
        throw catalog.lost("was never created, or is gone");
      }
      Roster old = found.roster();
      Roster counted = chosen(old.fixed() ? old : old.withReplicas(0, false));
      // A guard can rebuild, so its doubted generations stay doubted.
      long doubtedId =
          !found.namesAGuard() ? 0 : isTrusted(reading) ? old.doubtedId() : found.lastId();
      if (renew(reading, counted.doubting(doubtedId)) != null) {
        return;
      }
    }
  }

  private Roster chosen(Roster roster) {
    Integer replicas = catalog.policy.replicas();
    return replicas == null ? roster : roster.withReplicas(replicas, true);
  }

  private boolean isTrusted(Reading reading) {
    Roster roster = reading.manifest().roster();
    return catalog.policy.checksServers()
        ? roster.isAccountedFor(reading.primaries()) && !pastEpochs.contains(roster.epoch())
        : roster.epoch() != 0 || !reading.manifest().isEmpty();
  }

  private Reading survey() {
    Reading reading = catalog.peek();
    if (catalog.policy.checksServers()
        && reading.primaries().stream().anyMatch(p -> p.runId().equals(NodeInfo.UNKNOWN))) {
      throw new FilterUnavailableException(
          "Redis will not tell its run_id (INFO server), so a restart that loses keys would go"
              + " unnoticed; allow INFO or, if this service never loses a write, add"
              + " ?assumeNoDataLoss=true to the URL or use RedisFilters.assumingNoDataLoss()",
          null);
    }
    return reading;
  }

  /** Reads the manifest, and calls {@link #follow} if its servers are trusted. */
  private Reading inspect() {
    long epochBefore = remembered.epoch();
    Reading reading = survey();
    if (!isTrusted(reading) && !reading.manifest().roster().shards().isEmpty()) {
      // Our list of primaries may be out of date.
      catalog.client.rediscover();
      reading = survey();
    }
    Manifest found = reading.manifest();
    if (catalog.policy.checksServers() && found.roster().shards().isEmpty() && !found.isEmpty()) {
      return adopt(reading);
    }
    if (!isTrusted(reading)) {
      return reading;
    }
    Roster roster = found.roster();
    if (epochBefore != 0 && epochBefore != roster.epoch()) {
      pastEpochs.add(epochBefore);
    }
    remembered = roster;
    if (reading.primaries().stream()
        .anyMatch(primary -> !primary.replicaAddresses().containsAll(roster.replicasOf(primary)))) {
      // This is also how a primary looks that has been demoted.
      catalog.client.rediscover();
    }
    return new Reading(follow(reading), reading.primaries());
  }

  /** Gives a roster to a filter that release 0.1, or a client that checks nothing, has stored. */
  private Reading adopt(Reading reading) {
    Manifest found = reading.manifest();
    Roster known = remembered;
    if (known.shards().isEmpty()) {
      RosterChanges changes = changes(reading);
      known = changes.withNewReplicasUntrusted(changes.renew(found.roster()), Roster.NONE);
      remembered = known;
    }
    try {
      // Unchecked, as these may be the very servers that a remembered roster is to expose.
      catalog.swap(found, found.with(known).withNotice(), Roster.NONE);
    } catch (FilterUnavailableException e) {
      // A client that may only read still remembers these servers.
      return new Reading(found.with(known), reading.primaries());
    }
    return inspect();
  }

  /** Lists replicas that have appeared and drops those that have ended, if that can be done now. */
  private Manifest follow(Reading reading) {
    Manifest found = reading.manifest();
    boolean mayChange = catalog.policy.checksServers() || found.roster().shards().isEmpty();
    if (!mayChange || catalog.client.hasTimeLimit() || !updating.compareAndSet(false, true)) {
      return found;
    }
    try {
      Roster next = changes(reading).follow(found.roster());
      Manifest changed = next.equals(found.roster()) ? null : install(reading, next);
      return changed == null ? found : changed;
    } catch (FilterUnavailableException e) {
      // The roster that stands is still true.
      return found;
    } finally {
      updating.set(false);
    }
  }

  private RosterChanges changes(Reading reading) {
    return new RosterChanges(
        reading.primaries(), catalog.client::runIdAt, catalog.policy.checksServers());
  }

  private @Nullable Manifest renew(Reading reading, Roster old) {
    if (catalog.policy.checksServers()) {
      new Fence(catalog.toString(), catalog.client, catalog.policy, reading.primaries()).check(old);
    }
    return install(reading, changes(reading).renew(old));
  }

  /**
   * Stores a roster; returns null if another client changed the manifest first.
   *
   * <p>A new replica may be trusted only once every add waits for it. So it is first listed without
   * its run id. A notice in each piece then makes every client that adds read that list, and by
   * reaching the replica proves that it has all earlier adds.
   */
  private @Nullable Manifest install(Reading reading, Roster next) {
    Manifest found = reading.manifest();
    Roster first =
        found.isEmpty() ? next : changes(reading).withNewReplicasUntrusted(next, found.roster());
    Manifest listed = first.equals(found.roster()) ? found : found.with(first).withNotice();
    if (!listed.equals(found) && !catalog.swap(found, listed)) {
      return null;
    }
    if (first.equals(next)) {
      return listed;
    }
    for (Generation generation : listed.generations()) {
      new Pieces(catalog, generation, first).announce(listed.lastId());
    }
    return catalog.swap(listed, listed.with(next)) ? listed.with(next) : null;
  }
}
