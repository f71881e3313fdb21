package org.bitsieve.server.keyspace;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.function.LongConsumer;
import org.bitsieve.Bitsieve;
import org.bitsieve.Kind;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.composite.ExpiringFilter;
import org.bitsieve.composite.ScalableBloomFilter;
import org.bitsieve.cuckoo.CuckooFilter;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.formats.RedisBloomFilter;
import org.bitsieve.formats.RedisBloomHeader;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.server.resp.Blobs;
import org.bitsieve.server.resp.Limits;
import org.bitsieve.server.resp.RespRequest;
import org.bitsieve.spi.Filters;
import org.jspecify.annotations.Nullable;

/** A filter, with the counts that RedisBloom's clients ask for. Any readers, and one writer. */
@SuppressWarnings("NonAtomicVolatileUpdate") // One writer.
public final class FilterEntry extends Entry {
  /** The most heap that a cuckoo filter spends on an item that it holds more than once. */
  public static final int REPEAT_BYTES = 80;

  /** About the size of the objects around a table. A Bloom filter's first table has fewer. */
  private static final int TABLE_BYTES = 1024;

  private static final int FIRST_BLOOM_TABLE_BYTES = 256;

  public final FilterConfig config;
  public final MutableHashFilter filter;

  /** RedisBloom's own filter, if this began as its dump. It never changes. */
  private final @Nullable RedisBloomFilter imported;

  private volatile long items;
  private volatile long deleted;

  public FilterEntry(
      FilterConfig config, MutableHashFilter filter, @Nullable RedisBloomFilter imported) {
    this.imported = imported;
    items = imported == null ? 0 : imported.header().items();
    this.config = config;
    this.filter = filter;
  }

  public static FilterEntry read(DataInputStream in, Keyspace keys) throws IOException {
    FilterConfig config = FilterConfig.read(in);
    long items = in.readLong();
    long deleted = in.readLong();
    byte[] header = Blobs.read(in, Limits.BYTES);
    RedisBloomFilter imported =
        header.length == 0
            ? null
            : RedisBloomFilter.read(new RedisBloomHeader(header), in, keys.workspace());
    MutableHashFilter filter = Bitsieve.readFrom(in, MutableHashFilter.class, keys.workspace());
    Kind kind = imported != null && config.family() == Family.BLOOM ? Kind.SCALABLE : config.kind();
    if (!kind.isKindOf(filter) || filter.hasher().type() != null || items < 0 || deleted < 0) {
      throw new IllegalArgumentException("a filter does not fit its settings");
    }
    FilterEntry entry = new FilterEntry(config, filter, imported);
    entry.items = items;
    entry.deleted = deleted;
    return entry;
  }

  @Override
  void writeContent(DataOutputStream out) throws IOException {
    config.write(out);
    out.writeLong(items);
    out.writeLong(deleted);
    Blobs.write(out, imported == null ? new byte[0] : imported.header().toBytes());
    if (imported != null) {
      imported.writeTo(out);
    }
    filter.writeTo(out);
  }

  @Override
  public Family family() {
    return config.family();
  }

  @Override
  public FilterEntry whole() {
    return this;
  }

  @Override
  Size measure() {
    Health health = filter.health();
    long repeats = family() == Family.CUCKOO ? Math.max(0, items - health.keys()) : 0;
    long frozen = imported == null ? 0 : imported.health().bytes();
    long[] heap = {REPEAT_BYTES * Math.min(repeats, health.keys())};
    heap[0] -= family() == Family.BLOOM ? TABLE_BYTES - FIRST_BLOOM_TABLE_BYTES : 0;
    LongConsumer table = bytes -> heap[0] += TABLE_BYTES + Filters.heapCost(bytes);
    Filters.forEachTable(filter, table);
    if (imported != null) {
      imported.header().layerBytes().forEach(table);
    }
    return new Size(heap[0], frozen + health.bytes());
  }

  /** Returns an independent entry with the same items and deadline. */
  public FilterEntry copy() {
    MutableHashFilter same;
    if (filter instanceof ExpiringFilter expiring) {
      same = expiring.copy(InstantSource.system());
    } else if (filter instanceof CuckooFilter cuckoo) {
      same = cuckoo.copy();
    } else {
      same = copyForMerge();
    }
    FilterEntry copy = new FilterEntry(config, same, imported);
    copy.items = items;
    copy.deleted = deleted;
    copy.deadline = deadline;
    return copy;
  }

  /** Returns the adds that were new; or a cuckoo filter's copies; or the items not yet expired. */
  public long items() {
    return filter instanceof ExpiringFilter ? filter.health().keys() : items;
  }

  /** An imported filter takes no more items, and adds its rate to the other's. */
  public Health health() {
    Health own = filter.health();
    if (imported == null) {
      return own;
    }
    Health old = imported.health();
    return new Health(
        own.keys() + old.keys(),
        own.capacity() + old.keys(),
        own.bytes() + old.bytes(),
        own.fpp() + old.currentFpp(),
        own.currentFpp() + old.currentFpp());
  }

  public long deleted() {
    return deleted;
  }

  /** RedisBloom counts a fixed filter's items, where the library would take a few more. */
  public boolean isFull() {
    return config.isFixedBloom() && items >= config.capacity();
  }

  public boolean isImported(byte[] data, int offset, int length) {
    return imported != null && imported.mightContain(data, offset, length);
  }

  public boolean mightContain(byte[] data, int offset, int length) {
    return filter.mightContain(data, offset, length) || isImported(data, offset, length);
  }

  public void mightContain(ByteSlices batch, boolean[] answers) {
    filter.mightContain(batch, answers);
    for (int i = 0; imported != null && i < batch.size(); i++) {
      answers[i] = answers[i] || isImported(batch.data(), batch.offset(i), batch.length(i));
    }
  }

  public long hash(RespRequest request, int index) {
    return filter.hasher().hash(request.data(), request.offset(index), request.length(index));
  }

  public boolean add(long hash) {
    return add(filter, hash);
  }

  /** Adds an item of the log, which must get the age that it had. */
  public void replayAdd(long hash, InstantSource clock) {
    add(
        filter instanceof ExpiringFilter expiring
            ? expiring.moveTo(Filters.trusted(clock))
            : filter,
        hash);
  }

  private boolean add(MutableHashFilter into, long hash) {
    boolean isNew = into.addHash(hash);
    if (isNew || family() == Family.CUCKOO) {
      items++;
    }
    return isNew;
  }

  public void remove(long hash) {
    if (filter instanceof CuckooFilter cuckoo && cuckoo.removeHash(hash)) {
      items = Math.max(0, items - 1);
      deleted++;
    }
  }

  /** Returns a new entry with the items of all of these, and the settings of the first. */
  public static FilterEntry union(List<FilterEntry> parts) {
    if (parts.stream().anyMatch(part -> part.imported != null)) {
      throw new IllegalArgumentException("one of them came from RedisBloom");
    }
    FilterEntry first = parts.get(0);
    FilterEntry union = new FilterEntry(first.config, first.copyForMerge(), null);
    long most = first.items;
    long sum = first.items;
    for (FilterEntry part : parts.subList(1, parts.size())) {
      if (union.filter instanceof ScalableBloomFilter scalable) {
        Filters.mergeUngrown(scalable, part.filter);
      } else {
        ((BloomFilter) union.filter).merge(part.filter);
      }
      most = Math.max(most, part.items);
      sum += part.items;
    }
    union.items = Math.max(most, Math.min(sum, union.filter.health().keys()));
    return union;
  }

  private MutableHashFilter copyForMerge() {
    if (filter instanceof ScalableBloomFilter scalable) {
      return scalable.copy();
    }
    if (filter instanceof BloomFilter fixed) {
      return fixed.copy();
    }
    throw new IllegalArgumentException("a filter of kind " + filter.kind() + " does not merge");
  }
}
