package org.bitsieve.redis;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.RedisClusterClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import org.bitsieve.guard.GuardStore;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.redis.client.ConnectionPool;
import org.bitsieve.redis.client.RedisUrl;
import org.bitsieve.redis.client.RetryingClient;
import org.bitsieve.redis.filter.Catalog;
import org.bitsieve.redis.filter.Generation;
import org.bitsieve.redis.filter.Manifest;
import org.bitsieve.redis.filter.NextGeneration;
import org.bitsieve.redis.filter.OpenFilter;
import org.bitsieve.redis.filter.OrphanPieces;
import org.bitsieve.redis.guard.RedisGuardStore;
import org.bitsieve.redis.trust.Policy;
import org.bitsieve.redis.trust.Roster;
import org.bitsieve.spi.BloomFile;
import org.bitsieve.spi.BloomShape;
import org.jspecify.annotations.Nullable;

/**
 * Creates and opens shared filters in one Redis: a single server, Sentinel or a cluster. It needs
 * Redis 6.2 or later, and no module. Thread-safe; keep one for the life of the program.
 *
 * <p>Any call throws {@link org.bitsieve.store.FilterUnavailableException} if Redis cannot be
 * reached.
 */
public final class RedisFilters implements AutoCloseable {
  /** What {@link #publish} does about keys that were added since the last publish. */
  public enum Adds {
    /** It refuses to replace a filter that has any. */
    PROTECT,
    /** They are lost, unless the file has them. */
    DROP
  }

  private final RetryingClient redis;
  private final Policy policy;
  private final Set<OpenFilter> opened;

  private RedisFilters(RetryingClient redis, Policy policy, Set<OpenFilter> opened) {
    this.redis = redis;
    this.policy = policy;
    this.opened = opened;
  }

  private RedisFilters(ConnectionPool pool) {
    this(
        RetryingClient.open(pool),
        Policy.DEFAULT,
        Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>())));
  }

  /**
   * Connects with one of Lettuce's URLs, such as {@code rediss://:password@host:6379?timeout=2s} or
   * {@code redis-sentinel://host1,host2#name}. A cluster is detected automatically. The timeout is
   * 10 seconds unless the URL sets one.
   *
   * <p>It throws if Redis refuses the login. If Redis cannot be reached, it returns anyway, and
   * later calls try to connect.
   */
  public static RedisFilters connect(String url) {
    return connect(url, null);
  }

  /** Connects by a URL, with a password that is kept out of it. */
  public static RedisFilters connect(String url, @Nullable String password) {
    RedisUrl parsed = RedisUrl.parse(url, password);
    RedisFilters filters = new RedisFilters(ConnectionPool.of(parsed.uri()));
    return parsed.assumesNoDataLoss() ? filters.assumingNoDataLoss() : filters;
  }

  /**
   * Connects through your client, which must have a default URI. You still own the client, and must
   * shut it down. If the replicas need a login or TLS, use {@link #of(RedisClient, RedisURI)}.
   */
  public static RedisFilters of(RedisClient client) {
    return new RedisFilters(ConnectionPool.of(client, null));
  }

  /**
   * Connects to a URI through your client, which you still own. The URI's login and TLS settings
   * are also used to identify the replicas, so that a failover needs no {@link #trust}.
   */
  public static RedisFilters of(RedisClient client, RedisURI uri) {
    return new RedisFilters(ConnectionPool.of(client, uri));
  }

  /** Connects to a cluster with the settings of your client, which you still own. */
  public static RedisFilters of(RedisClusterClient client) {
    return new RedisFilters(ConnectionPool.of(client));
  }

  /**
   * Returns a view on the same connections. A filter that is created, replaced or trusted through
   * it waits for this many replicas on each add. By default, a filter waits for every replica that
   * it has seen. If the count is lower than the number of replicas, a failover is treated as a loss
   * of keys.
   */
  public RedisFilters requiringReplicas(int count) {
    if (count < 0) {
      throw new IllegalArgumentException("the number of replicas is negative: " + count);
    }
    return new RedisFilters(
        redis, new Policy(count, policy.checksServers(), policy.assumedStopped()), opened);
  }

  /**
   * Returns a view on the same connections that trusts Redis after any restart or failover. Use it
   * only for a service that hides its {@code run_id} and never loses an acknowledged write. With
   * any other service, keys that were added can look absent.
   */
  public RedisFilters assumingNoDataLoss() {
    return new RedisFilters(
        redis, new Policy(policy.replicas(), false, policy.assumedStopped()), opened);
  }

  /**
   * Returns a view on the same connections that takes the server at {@code host:port} as stopped if
   * it does not answer. A filter can then be trusted or replaced without it. If that server is only
   * paused or cut off, its clients will wrongly say "absent".
   */
  public RedisFilters assumingStopped(String address) {
    return new RedisFilters(redis, policy.assumingStopped(address::equals), opened);
  }

  private Catalog catalog(String name) {
    return new Catalog(redis, name, policy);
  }

  /** Opens a filter that was created or published. It throws if Redis has lost the filter. */
  public SharedBloomFilter open(String name) {
    Catalog catalog = catalog(name);
    Manifest found = catalog.peek().manifest();
    if (found.current() == null) {
      throw catalog.lost("was never created, or is gone");
    }
    OpenFilter filter = new OpenFilter(catalog, found.origin(), null);
    opened.add(filter);
    return new SharedBloomFilter(filter);
  }

  /**
   * Declares that the current servers hold every key of a filter, so that it answers again after a
   * restart or a failover. Adds then wait only for the current replicas. If Redis did lose writes,
   * the filter will wrongly say "absent". A cache guard does not need this call: it rebuilds its
   * filter.
   *
   * <p>It throws while a former primary or replica may still be running apart from these servers.
   * Stop that one, or make it a replica; see also {@link #assumingStopped}.
   */
  public void trust(String name) {
    catalog(name).keeper.accept();
  }

  /** As {@link #create(String, long, double, KeyHasher)}, with the default key options. */
  public void create(String name, long capacity, double fpp) {
    create(name, capacity, fpp, KeyHasher.DEFAULT);
  }

  /**
   * Creates an empty filter. Do this once, as you would create a table, and let programs {@link
   * #open} it. A program must not create a filter that it finds missing: a Redis that has lost its
   * data looks like a new one, and every earlier key would be absent.
   *
   * @throws IllegalStateException if the name has a filter, or another client is creating one
   */
  public void create(String name, long capacity, double fpp, KeyHasher hasher) {
    BloomShape shape = BloomShape.of(capacity, fpp);
    Catalog catalog = catalog(name);
    while (true) {
      Manifest found = refuseGuard(catalog, catalog.peek().manifest());
      if (found.current() != null) {
        throw new IllegalStateException(
            catalog + " already exists; create a filter only once, and then open it");
      } else if (found.next() != null) {
        throw underWay(catalog);
      } else if (found.previous() != null) {
        catalog.keeper.recover(/* asChosen= */ false);
        NextGeneration.clearPrevious(catalog);
      } else if (tryCreate(catalog, shape, hasher)) {
        return;
      }
    }
  }

  /** Returns false if another client changed the manifest first. */
  private static boolean tryCreate(Catalog catalog, BloomShape shape, KeyHasher hasher) {
    // Pieces with no manifest are a filter that was lost, unless another client has just begun one.
    if (OrphanPieces.exist(catalog)) {
      if (catalog.peek().manifest().isEmpty()) {
        throw catalog.lost("has lost its manifest");
      }
      return false;
    }
    Manifest found = catalog.keeper.recover(/* asChosen= */ true);
    NextGeneration first =
        found.isEmpty()
            ? NextGeneration.begin(catalog, found, Manifest.PLAIN, shape, hasher)
            : null;
    if (first != null) {
      first.orAbort(() -> first.commit(/* filled= */ false));
    }
    return first != null;
  }

  /**
   * Begins to replace a filter, or to create one that nobody reads until it is filled.
   *
   * @throws IllegalStateException if another replacement is in progress; see {@link #abort}
   */
  public Replacement begin(String name, long capacity, double fpp, KeyHasher hasher) {
    return new Replacement(begin(catalog(name), BloomShape.of(capacity, fpp), hasher));
  }

  private static NextGeneration begin(Catalog catalog, BloomShape shape, KeyHasher hasher) {
    while (true) {
      Manifest found = refuseGuard(catalog, catalog.keeper.recover(/* asChosen= */ true));
      Generation next = found.next();
      if (next != null && !found.isDoubted(next)) {
        throw underWay(catalog);
      } else if (next != null) {
        NextGeneration.abortAny(catalog);
      } else if (found.previous() != null) {
        NextGeneration.clearPrevious(catalog);
      } else {
        NextGeneration begun = NextGeneration.begin(catalog, found, Manifest.PLAIN, shape, hasher);
        if (begun != null) {
          return begun;
        }
      }
    }
  }

  private static Manifest refuseGuard(Catalog catalog, Manifest found) {
    if (found.namesAGuard()) {
      throw new IllegalArgumentException(
          catalog + " belongs to a cache guard; choose another name");
    }
    return found;
  }

  private static IllegalStateException underWay(Catalog catalog) {
    return new IllegalStateException(
        catalog
            + " is being made or replaced by another client; wait for it, or abort it if that has died");
  }

  /** Continues a replacement, given its {@link Replacement#id}. */
  public Replacement resume(String name, long id) {
    Catalog catalog = catalog(name);
    Manifest found = catalog.keeper.read();
    Generation next = found.next();
    if (next == null || next.id() != id || !found.ready() || found.isDoubted(next)) {
      throw new IllegalStateException(
          catalog + " has no replacement " + id + " under way; begin another");
    }
    return new Replacement(new NextGeneration(catalog, next, false));
  }

  /** Aborts the replacement that is in progress, if any. Its commit will then fail. */
  public void abort(String name) {
    NextGeneration.abortAny(catalog(name));
  }

  /**
   * Replaces the filter of this name by a {@code bloom} file, while other clients keep reading and
   * adding. To keep their adds, call {@link #begin} before you read the file's source data, and
   * fill that replacement instead.
   *
   * @throws IllegalStateException if adds would be lost and {@code adds} is {@link Adds#PROTECT}
   */
  public void publish(String name, Path file, Adds adds) throws IOException {
    BloomFile bloom = BloomFile.open(file);
    Catalog catalog = catalog(name);
    if (adds == Adds.PROTECT
        && catalog.peek().manifest().isEmpty()
        && OrphanPieces.exist(catalog)) {
      throw wouldLoseAdds(catalog);
    }
    NextGeneration replacement = begin(catalog, bloom.shape(), bloom.hasher());
    replacement.orAbort(
        () -> {
          if (adds == Adds.PROTECT && replacement.missesAdds()) {
            throw wouldLoseAdds(catalog);
          }
          replacement.fill(bloom);
          replacement.commit(/* filled= */ true);
        });
  }

  private static IllegalStateException wouldLoseAdds(Catalog catalog) {
    return new IllegalStateException(
        catalog
            + " has, or may have, taken adds that the file lacks; begin the replacement before reading its source, or drop them");
  }

  /** Deletes a filter. Its clients then get errors. */
  public void delete(String name) {
    Catalog catalog = catalog(name);
    while (!catalog.swap(catalog.peek().manifest(), Manifest.NONE)) {
      // Another client changed it in between.
    }
    OrphanPieces.delete(catalog, Roster.NONE);
  }

  /** Returns the store through which cache guards share the filter of this name. */
  public GuardStore guardStore(String name) {
    // A guard must rebuild by itself, also when Redis returns at another address.
    Catalog catalog = new Catalog(redis, name, policy.assumingStopped(address -> true));
    return fingerprint -> new RedisGuardStore(catalog, fingerprint);
  }

  /** Closes the connections. Its filters can no longer be used. */
  @Override
  public void close() {
    try (redis) {
      List.copyOf(opened).forEach(OpenFilter::flush);
    }
  }
}
