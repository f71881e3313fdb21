package org.bitsieve.redis;

import io.lettuce.core.RedisClient;
import io.lettuce.core.cluster.RedisClusterClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.locks.LockSupport;
import org.bitsieve.bloom.internal.Shape;
import org.bitsieve.bloom.internal.Sizing;
import org.bitsieve.guard.GuardStore;
import org.bitsieve.key.KeyHasher;
import org.jspecify.annotations.Nullable;

/**
 * The shared filters in one Redis: single, behind Sentinel, or a cluster; version 6.2 or later,
 * with no module. Thread-safe; keep one for the life of the program.
 *
 * <p>Any call throws {@link org.bitsieve.store.FilterUnavailableException} when Redis is away.
 */
public final class RedisFilters implements AutoCloseable {
  /** What {@link #publish} does about keys that were added since the last publish. */
  public enum Adds {
    /** It refuses to replace a filter that has any. */
    PROTECT,
    /** They are lost, unless the file has them. */
    DROP
  }

  private static final int AS_FOUND = -1;

  private final Link link;
  private final Runnable shutdown;
  private final int replicas;
  private final Set<Session> sessions;

  private RedisFilters(Link link, Runnable shutdown, int replicas, Set<Session> sessions) {
    this.link = link;
    this.shutdown = shutdown;
    this.replicas = replicas;
    this.sessions = sessions;
  }

  RedisFilters(Link link, Runnable shutdown) {
    this(
        link,
        shutdown,
        AS_FOUND,
        Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>())));
  }

  /**
   * Connects by one of Lettuce's URLs, such as {@code rediss://:password@host:6379?timeout=2s} or
   * {@code redis-sentinel://host1,host2#name}. A cluster is recognised by itself. The timeout is 10
   * seconds unless the URL gives one.
   */
  public static RedisFilters connect(String url) {
    return connect(url, null);
  }

  /** Connects by a URL, with a password that is kept out of it. */
  public static RedisFilters connect(String url, @Nullable String password) {
    return Connector.connect(url, password);
  }

  /** Opens connections from the caller's client, which has a default URI and stays the caller's. */
  public static RedisFilters of(RedisClient client) {
    return new RedisFilters(new Link(client, () -> new Topology.Single(client)), () -> {});
  }

  /** Opens connections from the caller's client, which stays the caller's. */
  public static RedisFilters of(RedisClusterClient client) {
    return new RedisFilters(new Link(client, () -> new Topology.Cluster(client)), () -> {});
  }

  /**
   * Returns a view, on the same connections, in which filters that are created or replaced require
   * this many replicas to have each add. Otherwise a new filter requires as many as every primary
   * has then, and a replacement keeps its filter's number.
   */
  public RedisFilters requiringReplicas(int count) {
    if (count < 0) {
      throw new IllegalArgumentException("the number of replicas is negative: " + count);
    }
    return new RedisFilters(link, shutdown, count, sessions);
  }

  /** Opens a filter that must exist. */
  public SharedBloomFilter open(String name) {
    Catalog catalog = new Catalog(link, name, replicas);
    Manifest found = catalog.read();
    if (found.current() == null) {
      throw catalog.lost("was never created, or is gone");
    }
    return attach(catalog, found);
  }

  /** As {@link #create(String, long, double, KeyHasher)}, with the default key options. */
  public SharedBloomFilter create(String name, long capacity, double fpp) {
    return create(name, capacity, fpp, KeyHasher.DEFAULT);
  }

  /**
   * Creates an empty filter, or opens the one of this name. Clients that do so at once get one
   * filter. After a flush of the server this gives an empty filter again, so a client that needs
   * earlier keys should {@link #open} instead.
   *
   * @throws IllegalArgumentException if the name has a filter with other parameters
   */
  public SharedBloomFilter create(String name, long capacity, double fpp, KeyHasher hasher) {
    Shape shape = Sizing.fastest(capacity, fpp);
    Catalog catalog = new Catalog(link, name, replicas);
    long deadline = System.nanoTime() + 3 * link.timeout().toNanos();
    while (true) {
      Manifest found = Replacement.clearPrevious(catalog);
      Generation current = found.current();
      if (current != null) {
        if (current.shape().capacity() != capacity
            || current.shape().fpp() != fpp
            || !current.hasher().equals(hasher)) {
          throw new IllegalArgumentException(
              catalog
                  + " has "
                  + Generation.describe(current.shape(), current.hasher())
                  + ", not "
                  + Generation.describe(shape, hasher));
        }
        return attach(catalog, found);
      }
      if (found.isEmpty()) {
        createEmpty(catalog, shape, hasher);
      } else if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
        throw underWay(catalog);
      } else {
        LockSupport.parkNanos(20_000_000);
      }
    }
  }

  private void createEmpty(Catalog catalog, Shape shape, KeyHasher hasher) {
    // Pieces with no manifest are a filter that was lost, unless another client has just begun one.
    if (Pieces.findStrays(catalog, false, 0)) {
      if (catalog.read().isEmpty()) {
        throw catalog.lost("has lost its manifest");
      }
      return;
    }
    Replacement first =
        Replacement.begin(catalog, Manifest.NONE, shape, hasher, required(Manifest.NONE));
    try {
      if (first != null) {
        first.commit(false);
      }
    } catch (RuntimeException e) {
      throw first.abortAfter(e);
    }
  }

  /**
   * Begins to replace a filter, or to make one that nobody reads until it is filled.
   *
   * @throws IllegalStateException if another replacement is under way; see {@link #abort}
   */
  public Replacement begin(String name, long capacity, double fpp, KeyHasher hasher) {
    return begin(new Catalog(link, name, replicas), Sizing.fastest(capacity, fpp), hasher);
  }

  private Replacement begin(Catalog catalog, Shape shape, KeyHasher hasher) {
    while (true) {
      Manifest found = Replacement.clearPrevious(catalog);
      if (found.next() != null) {
        throw underWay(catalog);
      }
      Replacement begun = Replacement.begin(catalog, found, shape, hasher, required(found));
      if (begun != null) {
        return begun;
      }
    }
  }

  boolean choosesReplicas() {
    return replicas != AS_FOUND;
  }

  private int required(Manifest found) {
    return replicas != AS_FOUND
        ? replicas
        : found.current() != null ? found.replicas() : link.replicas();
  }

  private static IllegalStateException underWay(Catalog catalog) {
    return new IllegalStateException(
        catalog
            + " is being made or replaced by another client; wait for it, or abort it if that has died");
  }

  /** Takes up a replacement by its {@link Replacement#id}. */
  public Replacement resume(String name, long id) {
    Catalog catalog = new Catalog(link, name, replicas);
    Manifest found = catalog.read();
    Generation next = found.next();
    if (next == null || next.id() != id || !found.ready()) {
      throw new IllegalStateException(
          catalog + " has no replacement " + id + " under way; begin another");
    }
    return new Replacement(catalog, next, found.replicas(), false);
  }

  /** Aborts whatever replacement is under way. Whoever began it can then not commit. */
  public void abort(String name) {
    Catalog catalog = new Catalog(link, name, replicas);
    Manifest found = catalog.read();
    Generation next = found.next();
    if (next != null) {
      new Replacement(catalog, next, catalog.replicas(found), false).abort();
    }
  }

  /**
   * Makes a {@code bloom} file the filter of this name, while others keep reading and adding. To
   * keep earlier adds, {@link #begin} before reading the file's source, and fill that replacement
   * instead.
   *
   * @throws IllegalStateException if adds would be lost and are protected
   */
  public void publish(String name, Path file, Adds adds) throws IOException {
    BloomFile bloom = BloomFile.open(file);
    Catalog catalog = new Catalog(link, name, replicas);
    if (adds == Adds.PROTECT && catalog.read().isEmpty() && Pieces.findStrays(catalog, false, 0)) {
      throw wouldLoseAdds(catalog);
    }
    Replacement replacement = begin(catalog, bloom.shape(), bloom.hasher());
    try {
      if (adds == Adds.PROTECT && replacement.missesAdds) {
        throw wouldLoseAdds(catalog);
      }
      replacement.fill(bloom);
      replacement.commit();
    } catch (RuntimeException e) {
      throw replacement.abortAfter(e);
    }
  }

  private static IllegalStateException wouldLoseAdds(Catalog catalog) {
    return new IllegalStateException(
        catalog
            + " has, or may have, taken adds that the file lacks; begin the replacement before reading its source, or drop them");
  }

  /** Deletes a filter. Its clients then get errors. */
  public void delete(String name) {
    Catalog catalog = new Catalog(link, name, replicas);
    for (Manifest found = catalog.read();
        !found.isEmpty();
        found = Replacement.clearPrevious(catalog)) {
      if (found.next() != null) {
        abort(name);
      } else if (found.previous() == null) {
        catalog.swap(found, found.retired());
      }
    }
    Pieces.findStrays(catalog, true, 0);
  }

  /** Returns the store through which cache guards share the filter of this name. */
  public GuardStore guardStore(String name) {
    return new RedisGuardStore(this, new Catalog(link, name, replicas));
  }

  SharedBloomFilter attach(Catalog catalog, Manifest found) {
    Session session = new Session(catalog, found);
    sessions.add(session);
    return new SharedBloomFilter(session);
  }

  /** Closes the connections. Its filters are of no use afterwards. */
  @Override
  public void close() {
    try (link) {
      List.copyOf(sessions).forEach(Session::flush);
    } finally {
      shutdown.run();
    }
  }
}
