package org.bitsieve.redis;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import org.bitsieve.Kind;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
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
  final Session session;

  SharedBloomFilter(Session session) {
    this.session = session;
  }

  @Override
  public boolean mightContain(long key) {
    return session.lookUp(hasher -> new long[] {hasher.hash(key)})[0];
  }

  @Override
  public boolean mightContain(byte[] key, int offset, int length) {
    return session.lookUp(hasher -> new long[] {hasher.hash(key, offset, length)})[0];
  }

  @Override
  public void mightContain(long[] keys, boolean[] answers) {
    lookUp(KeyBatch.of(keys), answers);
  }

  @Override
  public void mightContain(ByteSlices keys, boolean[] answers) {
    lookUp(KeyBatch.of(keys), answers);
  }

  @Override
  public void mightContain(List<? extends CharSequence> keys, boolean[] answers) {
    mightContain(ByteSlices.of(keys), answers);
  }

  private void lookUp(KeyBatch keys, boolean[] answers) {
    Objects.checkFromIndexSize(0, keys.size(), answers.length);
    for (int from = 0; from < keys.size(); from += KeyBatch.MAX_STEP) {
      int count = Math.min(KeyBatch.MAX_STEP, keys.size() - from);
      System.arraycopy(session.lookUp(keys.part(from, count)), 0, answers, from, count);
    }
  }

  @Override
  public boolean add(long key) {
    return insert(KeyBatch.of(new long[] {key}), new boolean[1])[0];
  }

  @Override
  public boolean add(byte[] key, int offset, int length) {
    return insert(KeyBatch.of(key, offset, length), new boolean[1])[0];
  }

  @Override
  public void add(long[] keys, boolean[] isNew) {
    insert(KeyBatch.of(keys), isNew);
  }

  @Override
  public void add(ByteSlices keys, boolean[] isNew) {
    insert(KeyBatch.of(keys), isNew);
  }

  @Override
  public void add(List<? extends CharSequence> keys, boolean[] isNew) {
    add(ByteSlices.of(keys), isNew);
  }

  private boolean[] insert(KeyBatch keys, boolean[] isNew) {
    Objects.checkFromIndexSize(0, keys.size(), isNew.length);
    for (int from = 0, count; from < keys.size(); from += count) {
      long fit = session.keysThatFit();
      count = Math.min(KeyBatch.MAX_STEP, keys.size() - from);
      count = fit > 0 ? (int) Math.min(count, fit) : leadingPresent(keys, from, count);
      // Keys that a full filter holds are still added: a replacement needs them.
      System.arraycopy(session.add(keys.part(from, count), count), 0, isNew, from, count);
    }
    return isNew;
  }

  private int leadingPresent(KeyBatch keys, int from, int count) {
    boolean[] present = session.lookUp(keys.part(from, count));
    int leading = 0;
    while (leading < count && present[leading]) {
      leading++;
    }
    if (leading == 0) {
      throw session.full().after(from);
    }
    return leading;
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
    return session.describe().hasher();
  }

  /** Returns how many replicas must have an add before it returns. */
  public int replicas() {
    return session.catalog.peek().manifest().roster().replicas();
  }

  /** Other clients' last few adds may not be counted yet. It does not look for lost keys. */
  @Override
  public Health health() {
    Generation current = session.current(session.unchecked());
    return current.shape().health(session.capacity(current).report());
  }

  /**
   * Checks that the servers are trusted and that no part of the filter is lost. Returns the health,
   * from a count of all its bits.
   */
  public Health verify() {
    return session.onCurrent(
        (current, roster) ->
            current.shape().health(new Pieces(session.catalog, current, roster).countBits()));
  }

  /** Returns a local filter with every key that was added. */
  public BloomFilter download(Workspace workspace) {
    return session.onCurrent((current, roster) -> copy(current, roster, workspace));
  }

  /**
   * Returns a local filter with the keys that are left, even if Redis may have lost some. That
   * filter calls the lost keys absent.
   */
  public BloomFilter salvage(Workspace workspace) {
    return session.onUnchecked((current, roster) -> copy(current, roster, workspace));
  }

  private BloomFilter copy(Generation current, Roster roster, Workspace workspace) {
    var words = new Pieces(session.catalog, current, roster).download(workspace);
    return current.shape().filterOf(words, current.hasher(), workspace);
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    download(Workspace.defaults()).writeTo(out);
  }
}
