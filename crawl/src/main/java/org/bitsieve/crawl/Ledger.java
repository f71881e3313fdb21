package org.bitsieve.crawl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * The exact record in RocksDB: every key that was seen, with its place in the queue, and the queue
 * of what is unfinished. Each change is one atomic write. Not thread-safe.
 */
final class Ledger implements AutoCloseable {

  private static final byte[] FINISHED = {};

  private final Deque<AbstractNativeReference> owned = new ArrayDeque<>();
  final RocksDB db;
  private final ColumnFamilyHandle seen;
  private final ColumnFamilyHandle queue;
  private final WriteOptions logged;
  private long cursor;
  private long end;

  Ledger(Path dir) throws RocksDBException {
    RocksDB.loadLibrary();
    try {
      // RocksDB's own filters spare a key that was seen from being sought in every file.
      ColumnFamilyOptions ofKeys =
          own(new ColumnFamilyOptions()).setCompressionType(CompressionType.LZ4_COMPRESSION);
      ofKeys.setTableFormatConfig(
          new BlockBasedTableConfig().setFilterPolicy(own(new BloomFilter(10))));
      ColumnFamilyOptions ofQueue =
          own(new ColumnFamilyOptions()).setCompressionType(CompressionType.LZ4_COMPRESSION);
      DBOptions options =
          own(new DBOptions()).setCreateIfMissing(true).setCreateMissingColumnFamilies(true);
      List<ColumnFamilyHandle> families = new ArrayList<>();
      db =
          own(
              RocksDB.open(
                  options,
                  dir.toString(),
                  List.of(
                      new ColumnFamilyDescriptor(RocksDB.DEFAULT_COLUMN_FAMILY, ofKeys),
                      new ColumnFamilyDescriptor("queue".getBytes(UTF_8), ofQueue)),
                  families));
      seen = own(families.get(0));
      queue = own(families.get(1));
      logged = own(new WriteOptions());
      try (RocksIterator last = db.newIterator(queue)) {
        last.seekToLast();
        last.status();
        end = last.isValid() ? place(last.key()) + 1 : 0;
      }
    } catch (RocksDBException | RuntimeException e) {
      close();
      throw e;
    }
  }

  private <T extends AbstractNativeReference> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  private static byte[] bytes(long place) {
    return ByteBuffer.allocate(Long.BYTES).putLong(place).array();
  }

  private static long place(byte[] bytes) {
    return ByteBuffer.wrap(bytes).getLong();
  }

  /** Returns a number that every write changes. */
  long version() {
    return db.getLatestSequenceNumber();
  }

  long estimatedKeys() throws RocksDBException {
    return db.getLongProperty(seen, "rocksdb.estimate-num-keys");
  }

  void forEachKey(Consumer<byte[]> sink) throws RocksDBException {
    try (RocksIterator keys = db.newIterator(seen)) {
      for (keys.seekToFirst(); keys.isValid(); keys.next()) {
        sink.accept(keys.key());
      }
      keys.status();
    }
  }

  boolean has(Request request) throws RocksDBException {
    return db.get(seen, request.key) != null;
  }

  void enqueue(Iterable<Request> requests) throws RocksDBException {
    try (WriteBatch batch = new WriteBatch()) {
      for (Request request : requests) {
        byte[] place = bytes(end++);
        batch.put(seen, request.key, place);
        batch.put(queue, place, request.encode());
      }
      db.write(logged, batch);
    }
  }

  /** Returns the first unfinished request that {@link #take} has not given. */
  @Nullable Request peek() throws RocksDBException {
    // A seek walks over every deleted entry in its way, so none is passed twice.
    if (cursor >= end) {
      return null;
    }
    try (RocksIterator entries = db.newIterator(queue)) {
      entries.seek(bytes(cursor));
      entries.status();
      cursor = entries.isValid() ? place(entries.key()) : end;
      return entries.isValid() ? Request.decode(entries.value()) : null;
    }
  }

  /** Returns what {@link #peek} would, and moves past it. */
  @Nullable Request take() throws RocksDBException {
    Request next = peek();
    cursor += next == null ? 0 : 1;
    return next;
  }

  /** Takes a request off the queue, and either keeps its key as finished or forgets it. */
  boolean settle(Request request, boolean finished) throws RocksDBException {
    byte[] place = db.get(seen, request.key);
    try (WriteBatch batch = new WriteBatch()) {
      if (place != null && place.length > 0) {
        batch.delete(queue, place);
      }
      if (finished) {
        batch.put(seen, request.key, FINISHED);
      } else {
        batch.delete(seen, request.key);
      }
      db.write(logged, batch);
    }
    return place != null;
  }

  void sync() throws RocksDBException {
    db.syncWal();
  }

  @Override
  public void close() {
    while (!owned.isEmpty()) {
      owned.pop().close();
    }
  }
}
