package org.bitsieve.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.protocol.CommandType;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.internal.Daemon;
import org.bitsieve.guard.GuardStore;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.FilterUnavailableException;
import org.jspecify.annotations.Nullable;

/** A guard's filter in Redis, with the keys of open writes in a hash beside it. */
final class RedisGuardStore implements GuardStore {
  /*
   * Only a committed replacement is ever current, so "current" means complete. The lease just keeps
   * instances from rebuilding at once: one that has lost it finds its replacement aborted.
   */
  private static final long LEASE_MILLIS = 15_000;
  private static final int REPIN_PERIODS = 8;

  /** A pin's value is 10 digits of the server's time, then the key. */
  private static final String PIN =
      "return redis.call('HSET', KEYS[1], ARGV[1], redis.call('TIME')[1] .. ARGV[2])";

  /**
   * Returns the cursor and a page of keys; a pin older than a day is that of a process that died.
   */
  private static final String PINNED =
      """
      local page = redis.call('HSCAN', KEYS[1], ARGV[1], 'COUNT', 1000)
      local oldest = redis.call('TIME')[1] - 86400
      local found = {page[1]}
      for i = 1, #page[2], 2 do
        local pin = page[2][i + 1]
        if tonumber(pin:sub(1, 10)) < oldest then redis.call('HDEL', KEYS[1], page[2][i]) end
        found[#found + 1] = pin:sub(11)
      end
      return found
      """;

  /** Takes or renews the lease for some milliseconds; 0 gives it up. */
  private static final String LEASE =
      """
      local holder = redis.call('GET', KEYS[1])
      if holder and holder ~= ARGV[1] then return 0 end
      if ARGV[2] == '0' then redis.call('DEL', KEYS[1]) else redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2]) end
      return 1
      """;

  private final RedisFilters redis;
  private final Catalog catalog;
  private final byte[] pins;
  private final byte[] lease;
  private final byte[] hold;
  private volatile @Nullable SharedBloomFilter filter;
  private volatile int replicas;

  RedisGuardStore(RedisFilters redis, Catalog catalog) {
    this.redis = redis;
    this.catalog = catalog;
    pins = ("bitsieve:pins:" + catalog.name).getBytes(UTF_8);
    hold = ("bitsieve:hold:" + catalog.name).getBytes(UTF_8);
    lease = ("bitsieve:lease:" + catalog.name).getBytes(UTF_8);
  }

  private Manifest attach() {
    Manifest found = catalog.read();
    // Remembered through a flush, after which the replicas may not all be back.
    replicas = found.isEmpty() ? replicas : found.replicas();
    // A filter that was created empty says nothing about the database.
    if (found.current() == null || found.origin() != 0) {
      filter = null;
    } else if (filter == null) {
      filter = redis.attach(catalog, found);
    }
    return found;
  }

  @Override
  public Optional<Complete> inspect(boolean verify) {
    attach();
    SharedBloomFilter now = filter;
    if (now == null) {
      return Optional.empty();
    }
    try {
      Health health = verify ? now.verify() : now.health();
      // One that does not trim was not built by a guard.
      return Optional.of(new Complete(now.hasher(), health))
          .filter(complete -> complete.hasher().trims());
    } catch (FilterUnavailableException e) {
      // If Redis still answers, it is the filter that is lost.
      attach();
      return Optional.empty();
    }
  }

  @Override
  public boolean mightContain(byte[] key) {
    SharedBloomFilter now = filter;
    if (now == null) {
      throw catalog.lost("is gone");
    }
    return now.mightContain(key);
  }

  @Override
  public void pin(String id, byte[] key) {
    catalog.link.write(Command.script(PIN, pins).add(id).add(key), replicas);
  }

  @Override
  public void unpin(List<String> ids) {
    catalog.link.write(
        ids.stream().map(id -> Command.of(CommandType.HDEL, pins).add(id)).toList(), 0);
  }

  @Override
  public boolean isPinned(String id) {
    return catalog.link.read(Command.of(CommandType.HEXISTS, pins).add(id)).number(0) == 1;
  }

  @Override
  public void holdRebuilds() {
    long millis = REPIN_PERIODS * REPIN_PERIOD.toMillis();
    catalog.link.write(Command.of(CommandType.PSETEX, hold).add(millis).add("1"), 0);
  }

  @Override
  public void add(byte[] key) {
    SharedBloomFilter now = filter;
    if (now != null) {
      try {
        now.add(key);
        return;
      } catch (FilterUnavailableException e) {
        if (attach().current() != null) {
          throw e;
        }
      }
    }
    // With no current generation, no piece would tell of a change; so the manifest is read each
    // time.
    for (Manifest found = attach(), before = null; !found.equals(before); found = attach()) {
      if (found.isEmpty() && Pieces.findStrays(catalog, false, 0) && catalog.read().isEmpty()) {
        // Other instances may still be reading those pieces.
        throw catalog.lost("has lost its manifest");
      }
      for (Generation generation : found.writable()) {
        long[] hash = {generation.hasher().hash(key, 0, key.length)};
        Probes probes = Probes.add(catalog, generation, hash, found.replicas());
        new Pieces(catalog, generation, 0).deleteBlank(probes.strangePieces);
      }
      before = found;
    }
  }

  @Override
  public void invalidate() {
    redis.delete(catalog.name);
  }

  @Override
  public Optional<Rebuild> tryRebuild(Callable<Long> capacity, double fpp, KeyHasher hasher)
      throws Exception {
    LeasedRebuild rebuild = new LeasedRebuild();
    if (!rebuild.lease(LEASE_MILLIS)) {
      return Optional.empty();
    }
    try {
      rebuild.begin(capacity, fpp, hasher);
      return Optional.of(rebuild);
    } catch (Exception e) {
      rebuild.close();
      throw e;
    }
  }

  private final class LeasedRebuild implements Rebuild {
    private final String holder = UUID.randomUUID().toString();
    private final ScheduledExecutorService renewals = Daemon.named("bitsieve-lease");
    private @Nullable Replacement replacement;

    boolean lease(long millis) {
      return catalog.link.write(Command.script(LEASE, lease).add(holder).add(millis), 0).number(0)
          == 1;
    }

    private void renew() {
      try {
        lease(LEASE_MILLIS);
      } catch (FilterUnavailableException e) {
        // Thrown on, it would end the renewals; the next may get through in time.
      }
    }

    @SuppressWarnings(
        "FutureReturnValueIgnored") // If renewals fail, the lease runs out, which is safe.
    void begin(Callable<Long> capacity, double fpp, KeyHasher hasher) throws Exception {
      renewals.scheduleWithFixedDelay(
          this::renew, LEASE_MILLIS / 3, LEASE_MILLIS / 3, TimeUnit.MILLISECONDS);
      redis.abort(catalog.name);
      RedisFilters strict =
          replicas == 0 || redis.choosesReplicas() ? redis : redis.requiringReplicas(replicas);
      replacement = strict.begin(catalog.name, capacity.call(), fpp, hasher);
      if (catalog.read().current() == null) {
        // This may follow a flush. Open writes then add their keys again, which reach this rebuild.
        holdRebuilds();
      }
      String cursor = "0";
      do {
        Command.Reply page = catalog.link.write(Command.script(PINNED, pins).add(cursor), 0);
        List<String> all = page.texts();
        for (int i = 1; i < all.size(); i++) {
          ByteSlices key = new ByteSlices(page.bytes(i));
          key.add(0, page.bytes(i).length);
          add(key);
        }
        cursor = all.get(0);
      } while (!cursor.equals("0"));
    }

    @Override
    public void add(ByteSlices keys) {
      Objects.requireNonNull(replacement).add(keys);
    }

    @Override
    public void commit() {
      while (catalog.link.read(Command.of(CommandType.EXISTS, hold)).number(0) == 1) {
        if (Thread.currentThread().isInterrupted()) {
          throw new CancellationException("the guard was closed");
        }
        LockSupport.parkNanos(REPIN_PERIOD.toNanos() / 4);
      }
      Objects.requireNonNull(replacement).commit();
      replacement = null;
    }

    @Override
    public void close() {
      renewals.shutdownNow();
      try {
        if (replacement != null) {
          replacement.abort();
        }
        lease(0);
      } catch (FilterUnavailableException e) {
        // The lease runs out, and whoever takes it next aborts what is left.
      }
    }
  }
}
