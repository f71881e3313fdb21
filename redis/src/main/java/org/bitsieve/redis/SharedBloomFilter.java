package org.bitsieve.redis;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.bitsieve.Kind;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.redis.filter.KeyBatch;
import org.bitsieve.redis.filter.OpenFilter;
import org.bitsieve.spi.Filters;
import org.bitsieve.store.Workspace;

/**
 * A {@link BloomFilter} that is stored in Redis. A key costs one command, and a batch is one
 * pipeline. It switches to a replacement automatically. Thread-safe.
 *
 * <p>Any call throws {@link org.bitsieve.store.FilterUnavailableException} if Redis cannot be
 * reached, has lost a part that the call needs, or may have lost writes in a restart or failover.
 * An add that throws may or may not have happened. An add that returns has reached the required
 * replicas. If several clients add the same key, at most one add returns true.
 */
public final class SharedBloomFilter implements MutableFilter {
  private final OpenFilter filter;

  SharedBloomFilter(OpenFilter filter) {
    this.filter = filter;
  }

  @Override
  public boolean mightContain(long key) {
    return filter.lookUp(KeyBatch.of(new long[] {key}), new boolean[1])[0];
  }

  @Override
  public boolean mightContain(byte[] key, int offset, int length) {
    return filter.lookUp(KeyBatch.of(key, offset, length), new boolean[1])[0];
  }

  @Override
  public void mightContain(long[] keys, boolean[] answers) {
    filter.lookUp(KeyBatch.of(keys), answers);
  }

  @Override
  public void mightContain(ByteSlices keys, boolean[] answers) {
    filter.lookUp(KeyBatch.of(keys), answers);
  }

  @Override
  public void mightContain(List<? extends CharSequence> keys, boolean[] answers) {
    mightContain(ByteSlices.of(keys), answers);
  }

  @Override
  public boolean add(long key) {
    return filter.add(KeyBatch.of(new long[] {key}), new boolean[1])[0];
  }

  @Override
  public boolean add(byte[] key, int offset, int length) {
    return filter.add(KeyBatch.of(key, offset, length), new boolean[1])[0];
  }

  @Override
  public void add(long[] keys, boolean[] isNew) {
    filter.add(KeyBatch.of(keys), isNew);
  }

  @Override
  public void add(ByteSlices keys, boolean[] isNew) {
    filter.add(KeyBatch.of(keys), isNew);
  }

  @Override
  public void add(List<? extends CharSequence> keys, boolean[] isNew) {
    add(ByteSlices.of(keys), isNew);
  }

  @Override
  public FilterBuilder<SharedBloomFilter> bulk() {
    return Filters.adder(this);
  }

  @Override
  public String kind() {
    return Kind.BLOOM.toString();
  }

  /** The seed may change when the filter is replaced. */
  @Override
  public KeyHasher hasher() {
    return filter.describe().hasher();
  }

  /** Returns how many replicas must have an add before it returns. */
  public int replicas() {
    return filter.catalog.peek().manifest().roster().replicas();
  }

  /** Other clients' last few adds may not be counted yet. It does not look for lost keys. */
  @Override
  public Health health() {
    return filter.health();
  }

  /**
   * Checks that the servers are trusted and that no part of the filter is lost. Returns the health,
   * from a count of all its bits.
   */
  public Health verify() {
    return filter.onCurrent(pieces -> pieces.generation().shape().health(pieces.countBits()));
  }

  /** Returns a local filter with every key that was added. */
  public BloomFilter download(Workspace workspace) {
    return filter.onCurrent(pieces -> pieces.download(workspace));
  }

  /**
   * Returns a local filter with the keys that are left, even if Redis may have lost some. That
   * filter calls the lost keys absent.
   */
  public BloomFilter salvage(Workspace workspace) {
    return filter.onUnchecked(pieces -> pieces.download(workspace));
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    download(Workspace.defaults()).writeTo(out);
  }
}
