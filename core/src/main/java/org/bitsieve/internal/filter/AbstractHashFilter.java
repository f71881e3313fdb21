package org.bitsieve.internal.filter;

import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.bitsieve.filter.HashFilter;
import org.bitsieve.filter.Health;
import org.bitsieve.internal.container.ContainerWriter;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.StoredNotes;
import org.bitsieve.internal.serial.SerializedFilter;
import org.bitsieve.key.AddressType;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.jspecify.annotations.Nullable;

/** Hashes keys and cuts batches, so that a kind only has to look hashes up. */
public abstract class AbstractHashFilter implements HashFilter, Serializable {
  private final KeyHasher hasher;

  protected AbstractHashFilter(KeyHasher hasher) {
    this.hasher = hasher;
  }

  /** Sets the batch's answers from its hashes. */
  protected abstract void lookUp(Batch batch);

  /** Returns what its file holds. A kind whose writers must wait for a save overrides writeTo. */
  protected abstract Section section();

  /** Returns the state of its tables, whose rates are those of one hash. */
  protected abstract Health tableHealth();

  @Override
  public final Health health() {
    Health table = tableHealth();
    return new Health(
        table.keys(),
        table.capacity(),
        table.bytes() + StoredNotes.of(hasher).length,
        table.fpp() * (0.5 / hasher.rateOfProbe(0.5)),
        table.currentFpp() * hasher.probes());
  }

  /** Returns a section that only has the right size, without reading or copying a table. */
  public Section outline() {
    return section();
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    ContainerWriter.write(hasher(), section(), out);
  }

  @Override
  public final KeyHasher hasher() {
    return hasher;
  }

  @Override
  public boolean mightContain(long key) {
    return mightContainHash(hasher.hash(key));
  }

  @Override
  public boolean mightContain(byte[] key, int offset, int length) {
    return hasher.type() == null
        ? mightContainHash(hasher.hash(key, offset, length))
        : Addresses.findAny(this, key, offset, length);
  }

  @Override
  public boolean mightContain(CharSequence key) {
    return hasher.type() == null
        ? mightContainHash(hasher.hash(key))
        : HashFilter.super.mightContain(key);
  }

  @Override
  public boolean mightContain(UUID key) {
    return mightContainHash(hasher.hash(key));
  }

  @Override
  public final void mightContain(long[] keys, boolean[] answers) {
    lookUpAll(Hashes.of(hasher, keys), answers);
  }

  @Override
  public final void mightContain(ByteSlices keys, boolean[] answers) {
    if (hasher.type() == null) {
      lookUpAll(Hashes.of(hasher, keys), answers);
    } else {
      Batch batch = new Batch(keys.size() == 1 ? Long.SIZE : Batch.MAX_SIZE);
      batch.isMostlyAbsent = hasher.type() != AddressType.EMAIL;
      Addresses.findAny(
          hasher,
          keys,
          answers,
          (probes, found) ->
              Hashes.given(probes.hashes, probes.size).answer(batch, this::lookUp, found));
    }
  }

  @Override
  public final void mightContain(List<? extends CharSequence> keys, boolean[] answers) {
    if (hasher.type() == null) {
      lookUpAll(Hashes.of(hasher, keys), answers);
    } else {
      mightContain(ByteSlices.of(keys), answers);
    }
  }

  @Override
  public final void mightContainHashes(long[] hashes, int count, boolean[] answers) {
    lookUpAll(Hashes.given(hashes, count), answers);
  }

  @Override
  public String toString() {
    return kind() + " " + health();
  }

  /**
   * Returns how many keys a batch needs for sorting them by hash to pay; never, unless overridden.
   */
  protected long keysWorthSorting() {
    return Long.MAX_VALUE;
  }

  private void lookUpAll(Hashes hashes, boolean[] answers) {
    if (Math.min(hashes.size(), RegionOrder.MAX_KEYS) >= keysWorthSorting()) {
      RegionOrder.lookUp(this, hashes, answers);
    } else {
      hashes.answer(this::lookUp, answers);
    }
  }

  protected final Object writeReplace() {
    return new SerializedFilter(this);
  }

  private void readObject(ObjectInputStream unused) throws InvalidObjectException {
    throw SerializedFilter.bypassed();
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof AbstractHashFilter that
            && kind().equals(that.kind())
            && hasher.equals(that.hasher)
            && Arrays.equals(digest(), that.digest()));
  }

  @Override
  public final int hashCode() {
    return Arrays.hashCode(digest());
  }

  /** Filters are compared by a digest of their files, which needs no copy of either. */
  private byte[] digest() {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      writeTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
      return digest.digest();
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-256", e);
    }
  }
}
