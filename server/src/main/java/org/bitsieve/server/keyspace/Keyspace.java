package org.bitsieve.server.keyspace;

import java.util.Collections;
import java.util.Comparator;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.StampedLock;
import java.util.stream.Stream;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.server.resp.Name;
import org.bitsieve.spi.Filters;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/** The server's own keys. Any thread reads, with no lock; only the writer changes them. */
public final class Keyspace {
  /** About the size of the objects around a filter. */
  private static final int ENTRY_BYTES = 512;

  /** A snapshot's bytes for a key, besides its name and its content. */
  private static final int RECORD_BYTES = 72;

  /** The journal's bytes for deleting a key in a frame of its own, besides its name. */
  public static final int DELETION_BYTES = 64;

  private record Blank(FilterConfig config, Entry.Size size) {}

  private record Expiry(long deadline, Name name) {}

  public final Budget budget;
  public final ReplayClock clock = new ReplayClock();

  /**
   * Held while a transaction or a script runs, from its first removal on. A lookup in the middle of
   * {@code DEL a; RENAME b a} would otherwise deny every item.
   */
  public final StampedLock removal = new StampedLock();

  /** Set for a journal of version 1, whose log may merge keys that release 0.1 created. */
  public boolean firstVersion;

  /** The bytes of tables that the changes since the last snapshot have made or read. */
  public long logWork;

  private final Workspace workspace;
  private final NavigableMap<Name, Entry> entries = new ConcurrentSkipListMap<>();
  private final NavigableSet<Expiry> expiries =
      new ConcurrentSkipListSet<>(
          Comparator.comparingLong(Expiry::deadline).thenComparing(Expiry::name));

  private final AtomicIntegerArray named = new AtomicIntegerArray(Name.DATABASES);
  private final AtomicIntegerArray expiring = new AtomicIntegerArray(Name.DATABASES);
  private volatile long heldAt;
  private long lastVersion;
  private long storedBytes;
  private long deletionBytes;
  private @Nullable Blank lastBlank;

  public Keyspace(Workspace limits) {
    budget = new Budget(limits.memory());
    workspace = Filters.meteredWorkspace(limits.tempDir(), budget::admitTable);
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
    return entry.deadline == Entry.NEVER || expiryTime() < entry.deadline;
  }

  /** Keeps keys from expiring, as none may in the middle of a transaction or a script. */
  public void holdExpiry() {
    heldAt = expiryTime();
  }

  public void resumeExpiry() {
    heldAt = 0;
  }

  private long expiryTime() {
    long held = heldAt;
    return held != 0 ? held : clock.millis();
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

  /** As {@link #all}, for one database from a position on. */
  public NavigableMap<Name, Entry> from(int database, long position) {
    return all()
        .subMap(Name.firstAt(database, position), true, Name.firstAt(database + 1, 0), false);
  }

  /** Returns how many keys of a database are alive. */
  public long count(int database) {
    return named.get(database) - expired().filter(name -> name.database() == database).count();
  }

  public int expiring(int database) {
    return expiring.get(database);
  }

  /** Returns a number that differs once the key has changed, or 0 if there is none. */
  public long version(Name name) {
    Entry entry = get(name);
    return entry == null ? 0 : entry.version;
  }

  /** Returns about the size of a snapshot. For the writer alone. */
  public long storedBytes() {
    return storedBytes;
  }

  /** Returns the most log that deleting every key can take. For the writer alone. */
  public long deletionBytes() {
    return deletionBytes;
  }

  /** Returns the names that have expired, earliest first. */
  public Stream<Name> expired() {
    long now = expiryTime();
    return expiries.stream().takeWhile(expiry -> expiry.deadline <= now).map(Expiry::name);
  }

  public static long overhead(Name name) {
    return (long) ENTRY_BYTES + name.bytes().length;
  }

  /**
   * Measuring a small filter takes longer than making it, and most are made like the one before.
   */
  public void create(Name name, FilterConfig config, MutableHashFilter empty) {
    Blank like = lastBlank != null && lastBlank.config.equals(config) ? lastBlank : null;
    FilterEntry entry = new FilterEntry(like == null ? config : like.config, empty, null);
    lastBlank = like != null ? like : new Blank(config, entry.measure());
    put(name, entry, lastBlank.size);
    logWork += entry.size.stored();
  }

  public void put(Name name, Entry entry) {
    put(name, entry, entry.measure());
  }

  private void put(Name name, Entry entry, Entry.Size size) {
    entry.size = size;
    touch(entry);
    release(name, entries.put(name, entry));
    account(name, entry, 1);
    list(name, entry);
  }

  /** Follows each change of an entry's items. */
  public void touch(Entry entry) {
    entry.version = ++lastVersion;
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

  public void clear(int database) {
    from(database, 0).keySet().forEach(this::remove);
  }

  public void expire(Name name, long deadline) {
    Entry entry = named(name);
    unlist(name, entry);
    entry.deadline = deadline;
    list(name, entry);
    touch(entry);
  }

  public void remeasure(Entry entry) {
    Entry.Size size = entry.measure();
    budget.charge(size.heap() - entry.size.heap());
    storedBytes += size.stored() - entry.size.stored();
    entry.size = size;
  }

  private void account(Name name, Entry entry, int sign) {
    budget.charge(sign * (overhead(name) + entry.size.heap()));
    storedBytes += sign * (RECORD_BYTES + name.bytes().length + entry.size.stored());
    deletionBytes += sign * (DELETION_BYTES + (long) name.bytes().length);
    named.addAndGet(name.database(), sign);
  }

  private void list(Name name, Entry entry) {
    if (entry.deadline != Entry.NEVER) {
      expiries.add(new Expiry(entry.deadline, name));
      expiring.incrementAndGet(name.database());
    }
  }

  private void unlist(Name name, Entry entry) {
    if (expiries.remove(new Expiry(entry.deadline, name))) {
      expiring.decrementAndGet(name.database());
    }
  }

  private void release(Name name, @Nullable Entry entry) {
    if (entry != null) {
      account(name, entry, -1);
      unlist(name, entry);
    }
  }
}
