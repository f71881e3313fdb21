package org.bitsieve.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.Arrays;
import java.util.Objects;
import java.util.UUID;
import org.bitsieve.internal.base.Mix;
import org.jspecify.annotations.Nullable;

/**
 * Turns keys into 64-bit hashes. A filter stores its hasher's seed and options, so every reader
 * treats keys alike.
 *
 * <p>A key is bytes, and text is its UTF-8. An integer and its canonical decimal text ({@code 42}
 * and {@code -7}, but not {@code 042}, {@code +7} or {@code -0}) are one key. Thread-safe; its
 * options never change.
 */
public final class KeyHasher {
  /**
   * The seed of new filters. It is not 0, with which other programs use XXH3 to shard or sort keys:
   * those of one shard would crowd one part of a filter.
   */
  public static final long DEFAULT_SEED = 2_977_242_718L;

  /** Has the default seed, and does not trim keys, fold their case or parse numbers. */
  public static final KeyHasher DEFAULT =
      new KeyHasher(DEFAULT_SEED, false, false, false, null, new KeyNotes());

  private static final int LONGEST_INTEGER = "-9223372036854775808".length();
  private static final int KEPT_SCRATCH_BYTES = 1 << 16;
  private static final ThreadLocal<byte[]> SCRATCH = new ThreadLocal<>();

  private final long seed;
  private final boolean trims;
  private final boolean ignoresCase;
  private final boolean numeric;
  private final @Nullable AddressType type;
  private final KeyNotes notes;
  private final boolean normalizes;
  private final Hasher64 bytes;
  private final long integerSalt;
  private final long blockSalt;

  private KeyHasher(
      long seed,
      boolean trims,
      boolean ignoresCase,
      boolean numeric,
      @Nullable AddressType type,
      KeyNotes notes) {
    this.type = type;
    this.notes = notes;
    this.seed = seed;
    this.trims = trims;
    this.ignoresCase = ignoresCase;
    this.numeric = numeric;
    normalizes = trims || ignoresCase || numeric || type != null;
    bytes = Hashing.xxh3_64(seed);
    integerSalt = Mix.draw(seed, 0);
    blockSalt = Mix.draw(seed, 1);
  }

  /** Returns a hasher with another seed. Its filters have their false positives on other keys. */
  public KeyHasher withSeed(long seed) {
    return new KeyHasher(seed, trims, ignoresCase, numeric, type, notes);
  }

  /**
   * Returns a hasher that, if {@code trims} is true, drops white space around a key and around its
   * fields.
   */
  public KeyHasher withTrim(boolean trims) {
    return new KeyHasher(seed, trims, ignoresCase, numeric, type, notes);
  }

  /**
   * Returns a hasher that, if {@code ignoresCase} is true, applies Unicode 15's simple case
   * folding.
   */
  public KeyHasher withIgnoreCase(boolean ignoresCase) {
    return new KeyHasher(seed, trims, ignoresCase, numeric, type, notes);
  }

  /**
   * Returns a hasher that, if {@code numeric} is true, compares decimal numbers by value: {@code
   * 007}, {@code +7} and {@code 7.0} are then the key 7. Other text stays as it is.
   */
  public KeyHasher withNumeric(boolean numeric) {
    return new KeyHasher(seed, trims, ignoresCase, numeric, type, notes);
  }

  /**
   * Returns a hasher for addresses of this type, or for any keys if it is null. A type takes the
   * place of the other options. It works with every kind of filter but bitmaps.
   *
   * <p>If you add hashes yourself, take them from the filter's own {@code hasher()}, which notes
   * what its lookups must ask for.
   */
  public KeyHasher withType(@Nullable AddressType type) {
    return type == this.type
        ? this
        : new KeyHasher(seed, trims, ignoresCase, numeric, type, new KeyNotes());
  }

  /** Returns a hasher with this seed, and with every option that either hasher has. */
  public KeyHasher including(KeyHasher other) {
    return new KeyHasher(
            seed,
            trims || other.trims,
            ignoresCase || other.ignoresCase,
            numeric || other.numeric,
            type,
            notes)
        .withType(type != null ? type : other.type);
  }

  /**
   * Returns an equal hasher whose notes no other shares.
   *
   * @hidden
   */
  public KeyHasher withOwnNotes() {
    return new KeyHasher(seed, trims, ignoresCase, numeric, type, new KeyNotes());
  }

  /**
   * Returns what it has noted.
   *
   * @hidden
   */
  public KeyNotes notes() {
    return notes;
  }

  /** Returns the type of its keys, or null if they are not addresses. */
  public @Nullable AddressType type() {
    return type;
  }

  /** Returns what the command line recorded of a file's keys, or null. */
  public @Nullable KeyShape shape() {
    return notes.shape();
  }

  /**
   * Returns the rate that a table needs, for lookups to keep this one.
   *
   * @hidden
   */
  public double rateOfProbe(double fpp) {
    return type == null || fpp >= 1 ? fpp : fpp / type.maxProbes;
  }

  /**
   * Returns the most keys that a lookup of one address asks for now.
   *
   * @hidden
   */
  public int probes() {
    int[] depths = notes.depths();
    int v6 =
        type == AddressType.IP
            ? (int) Arrays.stream(depths).filter(depth -> depth >= IpSyntax.V6).count()
            : 0;
    int inRegion =
        Arrays.stream(notes.regions()).map(entry -> Integer.bitCount((char) entry)).max().orElse(0);
    return type == null
        ? 1
        : Math.min(type.maxProbes, Math.max(1, Math.max(v6, depths.length - v6 + inRegion)));
  }

  /**
   * Returns the keys that an add stores: each address of a text that has several.
   *
   * @hidden
   */
  public ByteSlices separate(ByteSlices keys) {
    if (type != AddressType.EMAIL) {
      return keys;
    }
    ByteSlices each = new ByteSlices();
    Probes.forEach(
        this,
        keys,
        /* asksForParents= */ false,
        probes -> {
          for (int i = 0; i < probes.size; i++) {
            byte[] address = probes.keyOf(i);
            each.append(address, 0, address.length);
          }
        });
    return each;
  }

  public boolean isNumeric() {
    return numeric;
  }

  public long seed() {
    return seed;
  }

  public boolean trims() {
    return trims;
  }

  public boolean ignoresCase() {
    return ignoresCase;
  }

  public long hash(long key) {
    // Half the instructions of XXH3, all of which stand before a lookup's cache miss can begin.
    return Mix.scramble(key + integerSalt);
  }

  /** Returns the hash of the character's text. */
  public long hash(char key) {
    return hash(String.valueOf(key));
  }

  public long hash(CharSequence key) {
    byte[] utf8 = key.toString().getBytes(UTF_8);
    boolean plain = !normalizes && utf8.length > LONGEST_INTEGER;
    return plain ? bytes.hashBytesToLong(utf8) : hash(utf8, 0, utf8.length);
  }

  /** Returns the hash of the UUID's lower-case text, which no key option changes. */
  public long hash(UUID key) {
    return bytes.hashBytesToLong(UuidText.of(key));
  }

  public long hash(byte[] key, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, key.length);
    return normalizes ? hashNormalized(key, offset, length) : hashAsIs(key, offset, length);
  }

  private long hashNormalized(byte[] key, int offset, int length) {
    if (type != null) {
      return type.syntax().hash(this, key, offset, offset + length);
    }
    byte[] normal = scratch(length);
    return hashAsIs(normal, 0, normalize(key, offset, length, normal));
  }

  long hashV4(long address, int length) {
    return Mix.scramble((address << Byte.SIZE | length) + blockSalt);
  }

  long hashV6(long high, long low, int length) {
    return bytes.hashLongLongLongToLong(high, low, length);
  }

  /**
   * Hashes {@code count} keys, starting at {@code keys[from]}, into the start of {@code hashes}.
   */
  public void hash(long[] keys, int from, int count, long[] hashes) {
    for (int i = 0; i < count; i++) {
      hashes[i] = hash(keys[from + i]);
    }
  }

  /**
   * Hashes {@code count} keys, starting at slice {@code from}, into the start of {@code hashes}.
   */
  public void hash(ByteSlices keys, int from, int count, long[] hashes) {
    int i = 0;
    try {
      for (; i < count; i++) {
        hashes[i] = hash(keys.data(), keys.offset(from + i), keys.length(from + i));
      }
    } catch (InvalidKeyException e) {
      throw e.at(from + i);
    }
  }

  /** Returns the key as this hasher sees it: with its options applied. */
  public byte[] normalize(byte[] key, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, key.length);
    if (type != null) {
      return type.syntax().normalize(key, offset, offset + length);
    }
    byte[] normal = scratch(length);
    return Arrays.copyOf(normal, normalize(key, offset, length, normal));
  }

  /** Returns copies of the keys as this hasher sees them. */
  public ByteSlices normalize(ByteSlices keys) {
    ByteSlices normal = new ByteSlices();
    for (int i = 0; i < keys.size(); i++) {
      if (type != null) {
        appendAddress(type.syntax(), keys, i, normal);
        continue;
      }
      byte[] key = scratch(keys.length(i));
      normal.append(key, 0, normalize(keys.data(), keys.offset(i), keys.length(i), key));
    }
    return normal;
  }

  private static void appendAddress(Syntax syntax, ByteSlices keys, int index, ByteSlices normal) {
    int from = keys.offset(index);
    try {
      byte[] address = syntax.rewrite(keys.data(), from, from + keys.length(index));
      if (address == null) {
        normal.append(keys.data(), from, keys.length(index));
      } else {
        normal.append(address, 0, address.length);
      }
    } catch (InvalidKeyException e) {
      throw e.at(index);
    }
  }

  private int normalize(byte[] key, int offset, int length, byte[] out) {
    return Normalizer.normalize(key, offset, offset + length, this, out);
  }

  private static byte[] scratch(int keyLength) {
    int needed = Normalizer.maxLength(keyLength);
    byte[] scratch = SCRATCH.get();
    if (scratch == null || scratch.length < needed) {
      scratch = new byte[needed > KEPT_SCRATCH_BYTES ? needed : 2 * needed];
      if (needed <= KEPT_SCRATCH_BYTES) {
        SCRATCH.set(scratch);
      }
    }
    return scratch;
  }

  long hashAsIs(byte[] key, int offset, int length) {
    if (length > 0 && length <= LONGEST_INTEGER && key[offset] <= '9') {
      boolean negative = key[offset] == '-';
      long negated = negatedDigits(key, negative ? offset + 1 : offset, offset + length);
      if (negative ? negated < 0 : negated <= 0 && negated != Long.MIN_VALUE) {
        return hash(negative ? negated : -negated);
      }
    }
    return bytes.hashBytesToLong(key, offset, length);
  }

  /** Returns minus the number in these digits, or 1 if they are not canonical or pass 2^63. */
  private static long negatedDigits(byte[] key, int from, int to) {
    if (from == to || to - from >= LONGEST_INTEGER || (key[from] == '0' && to - from > 1)) {
      return 1;
    }
    long negated = 0;
    for (int i = from; i < to; i++) {
      int digit = key[i] - '0';
      if (digit < 0 || digit > 9) {
        return 1;
      }
      negated = negated * 10 - digit;
    }
    // Nineteen digits stay below 2^64, so an overflow always shows as a positive value.
    return Math.min(negated, 1);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KeyHasher that
        && seed == that.seed
        && trims == that.trims
        && ignoresCase == that.ignoresCase
        && numeric == that.numeric
        && type == that.type;
  }

  @Override
  public int hashCode() {
    return Objects.hash(seed, trims, ignoresCase, numeric, String.valueOf(type));
  }

  @Override
  public String toString() {
    return "seed "
        + seed
        + (trims ? ", trimmed" : "")
        + (ignoresCase ? ", case ignored" : "")
        + (numeric ? ", numeric" : "")
        + (type != null ? ", as " + type : "");
  }
}
