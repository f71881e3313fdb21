package org.bitsieve.server.keyspace;

import java.util.Collections;
import java.util.Comparator;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.locks.StampedLock;
import java.util.stream.Stream;
import org.bitsieve.server.resp.Name;
import org.bitsieve.spi.Filters;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/** The server's own keys. Any thread reads, with no lock; only the writer changes them. */
public final class Keyspace {
  /** About the size of the objects around a filter. */
  private static final int ENTRY_BYTES = 512;

  private record Expiry(long deadline, Name name) {}

  public final Budget budget;
  public final ReplayClock clock = new ReplayClock();

  /**
   * Held while a transaction that removes something runs. A lookup in the middle of {@code DEL a;
   * RENAME b a} would otherwise deny every item.
   */
  public final StampedLock removal = new StampedLock();

  /**
   * Set for a journal of version 1. Its new keys are laid out as its old ones, so that they merge.
   */
  public boolean firstVersion;

  private final Workspace workspace;
  private final NavigableMap<Name, Entry> entries = new ConcurrentSkipListMap<>();
  private final NavigableSet<Expiry> expiries =
      new ConcurrentSkipListSet<>(
          Comparator.comparingLong(Expiry::deadline).thenComparing(Expiry::name));

  public Keyspace(Workspace limits) {
    budget = new Budget(limits.memory());
    workspace = Filters.meteredWorkspace(limits.tempDir(), budget::admit);
  }

  public Workspace workspace() {
    return workspace;
  }

  /** Returns the entry unless it is missing or has expired. */
  public @Nullable Entry get(Name name) {
    Entry entry = entries.get(name);
    return entry != null && isAlive(entry) ? entry : null;
  }

  public boolean isAlive(Entry entry) {
    return entry.deadline == Entry.NEVER || clock.millis() < entry.deadline;
  }

  /** Returns an entry that a change names, expired or not: it was alive when that was decided. */
  public Entry named(Name name) {
    Entry entry = entries.get(name);
    if (entry == null) {
      throw new IllegalArgumentException("a change names a key that does not exist");
    }
    return entry;
  }

  /** Includes the entries that have expired and are not yet swept. */
  public NavigableMap<Name, Entry> all() {
    return Collections.unmodifiableNavigableMap(entries);
  }

  public int expiring() {
    return expiries.size();
  }

  /** Returns the names that have expired, earliest first. */
  public Stream<Name> expired() {
    long now = clock.millis();
    return expiries.stream().takeWhile(expiry -> expiry.deadline <= now).map(Expiry::name);
  }

  public static long overhead(Name name) {
    return (long) ENTRY_BYTES + name.bytes().length;
  }

  public void put(Name name, Entry entry) {
    entry.charged = entry.measure();
    release(name, entries.put(name, entry));
    budget.charge(overhead(name) + entry.charged);
    list(name, entry);
  }

  /** Puts a filter in another's place, with that one's deadline. */
  public void replace(Name name, Entry old, Entry entry) {
    entry.deadline = old.deadline;
    put(name, entry);
  }

  public void remove(Name name) {
    release(name, entries.remove(name));
  }

  /** The new name never lacks a filter. */
  public void rename(Name from, Name to) {
    if (!from.equals(to)) {
      remeasure(named(from));
      put(to, named(from));
      remove(from);
    }
  }

  public void clear() {
    entries.keySet().forEach(this::remove);
  }

  public void expire(Name name, long deadline) {
    Entry entry = named(name);
    expiries.remove(new Expiry(entry.deadline, name));
    entry.deadline = deadline;
    list(name, entry);
  }

  public void remeasure(Entry entry) {
    long bytes = entry.measure();
    budget.charge(bytes - entry.charged);
    entry.charged = bytes;
  }

  private void list(Name name, Entry entry) {
    if (entry.deadline != Entry.NEVER) {
      expiries.add(new Expiry(entry.deadline, name));
    }
  }

  private void release(Name name, @Nullable Entry entry) {
    if (entry != null) {
      budget.charge(-overhead(name) - entry.charged);
      expiries.remove(new Expiry(entry.deadline, name));
    }
  }
}
