package org.bitsieve.crawl;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.bitsieve.Bitsieve;
import org.bitsieve.composite.ScalableBloomFilter;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.store.InvalidFileException;
import org.rocksdb.RocksDBException;

/**
 * The requests that a crawler has seen, and the queue of those that it has yet to fetch. You offer
 * a request, then claim it, and then finish or release it.
 *
 * <p>It is exact. A filter saves a disk read for most new requests, and the store on disk decides
 * about the rest. After {@code kill -9}, no finished request comes back and no unfinished one is
 * lost. A power cut can undo the last few seconds.
 *
 * <p>Thread-safe. Only one process can have a folder open.
 */
public final class SeenSet implements Closeable {
  /*
   * Claims live only in memory, so a restart releases them all. A clean close saves the filter under
   * the store's version, which makes it valid for exactly that content.
   */
  private static final double FPP = 0.005;

  /**
   * Counts since the set was opened.
   *
   * @param needlessReads the new requests for which the store was read
   * @param rescanned whether opening had to read every key
   */
  public record Stats(long offered, long added, long needlessReads, boolean rescanned) {}

  private interface Step<T> {
    T run() throws RocksDBException, IOException;
  }

  private final Path dir;
  private final Ledger ledger;
  private final MutableHashFilter filter;
  private final boolean rescanned;
  private final Set<Request> claimed = new HashSet<>();
  private final Set<Request> released = new LinkedHashSet<>();
  private long offered;
  private long added;
  private long needlessReads;
  private boolean closed;

  private SeenSet(Path dir, Ledger ledger, long expected) throws RocksDBException, IOException {
    this.dir = dir;
    this.ledger = ledger;
    Optional<MutableHashFilter> saved = load(filterFile());
    rescanned = saved.isEmpty() && ledger.version() > 0;
    filter =
        saved.isPresent()
            ? saved.get()
            : ScalableBloomFilter.create(Math.max(expected, 2 * ledger.estimatedKeys()), FPP);
    if (rescanned) {
      ledger.forEachKey(filter::add);
    }
  }

  /** Opens or creates the set in a folder, sized at first for a million requests. */
  public static SeenSet open(Path dir) throws IOException {
    return open(dir, 1_000_000);
  }

  /**
   * Opens or creates the set. It grows past {@code expectedRequests}, at 1.5 to 3 bytes of heap
   * each.
   */
  public static SeenSet open(Path dir, long expectedRequests) throws IOException {
    Path store = Files.createDirectories(dir.resolve("store"));
    return translated(
        dir,
        () -> {
          Ledger ledger = new Ledger(store);
          try {
            return new SeenSet(dir, ledger, expectedRequests);
          } catch (RocksDBException | IOException | RuntimeException e) {
            ledger.close();
            throw e;
          }
        });
  }

  private Path filterFile() {
    return dir.resolve("seen-" + ledger.version() + ".sieve");
  }

  private static Optional<MutableHashFilter> load(Path file) throws IOException {
    try {
      return Files.exists(file) && Bitsieve.load(file) instanceof ScalableBloomFilter saved
          ? Optional.of(saved)
          : Optional.empty();
    } catch (InvalidFileException damaged) {
      // The store has every key, so the filter can be made again.
      return Optional.empty();
    }
  }

  /** Queues a request unless it was seen before, and tells whether it was new. */
  public boolean offer(Request request) throws IOException {
    return offerAll(List.of(request)) == 1;
  }

  /** Offers requests, such as a page's links, in one write. Returns how many were new. */
  public synchronized int offerAll(List<Request> requests) throws IOException {
    return step(
        () -> {
          long[] hashes =
              requests.stream()
                  .mapToLong(r -> filter.hasher().hash(r.key, 0, r.key.length))
                  .toArray();
          boolean[] surelyNew = new boolean[hashes.length];
          filter.addHashes(hashes, hashes.length, surelyNew);
          Set<Request> fresh = new LinkedHashSet<>();
          int i = 0;
          for (Request request : requests) {
            if (surelyNew[i++]) {
              fresh.add(request);
            } else if (!fresh.contains(request) && !ledger.has(request)) {
              fresh.add(request);
              needlessReads++;
            }
          }
          if (!fresh.isEmpty()) {
            ledger.enqueue(fresh);
          }
          offered += hashes.length;
          added += fresh.size();
          return fresh.size();
        });
  }

  /**
   * Claims the oldest request in the queue. Released requests are claimed again only when there are
   * no others.
   */
  public synchronized Optional<Request> claim() throws IOException {
    return step(
        () -> {
          Request request = ledger.take();
          if (request == null && !released.isEmpty()) {
            Iterator<Request> oldest = released.iterator();
            request = oldest.next();
            oldest.remove();
          }
          Optional<Request> claim = Optional.ofNullable(request);
          claim.ifPresent(claimed::add);
          return claim;
        });
  }

  /**
   * Marks a claimed request as done. Offer its links first. Does nothing if the request is not
   * claimed.
   */
  public synchronized void finish(Request request) throws IOException {
    step(
        () -> claimed.contains(request) && ledger.settle(request, true) && claimed.remove(request));
  }

  /** Puts a claimed request back, so that it can be claimed again. */
  public synchronized void release(Request request) {
    if (claimed.remove(request)) {
      released.add(request);
    }
  }

  /**
   * Forgets a request, whatever its state, so that it can be offered anew. Tells whether it was
   * known.
   */
  public synchronized boolean forget(Request request) throws IOException {
    boolean known = step(() -> ledger.settle(request, false));
    claimed.remove(request);
    released.remove(request);
    return known;
  }

  /** Tells whether nothing is queued and nothing is claimed: the crawl is over. */
  public synchronized boolean isDone() throws IOException {
    return step(() -> claimed.isEmpty() && released.isEmpty() && ledger.peek() == null);
  }

  public synchronized Stats stats() {
    return new Stats(offered, added, needlessReads, rescanned);
  }

  private <T> T step(Step<T> step) throws IOException {
    if (closed) {
      throw new IllegalStateException("the seen-set is closed");
    }
    return translated(dir, step);
  }

  private static <T> T translated(Path dir, Step<T> step) throws IOException {
    try {
      return step.run();
    } catch (RocksDBException e) {
      throw new IOException(dir + ": " + e.getMessage(), e);
    }
  }

  /** Syncs the store and saves the filter, so that the next open does not have to read the keys. */
  @Override
  public synchronized void close() throws IOException {
    if (closed) {
      return;
    }
    try (ledger) {
      step(this::saveFilter);
    } finally {
      closed = true;
    }
  }

  private Path saveFilter() throws RocksDBException, IOException {
    ledger.sync();
    try (DirectoryStream<Path> older = Files.newDirectoryStream(dir, "seen-*.sieve")) {
      for (Path file : older) {
        Files.delete(file);
      }
    }
    filter.save(filterFile());
    return filterFile();
  }
}
