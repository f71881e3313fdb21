package org.bitsieve.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StringType;
import org.bitsieve.key.AddressType;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.Key;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.key.KeyNotes;
import org.bitsieve.spi.Keys;
import org.jspecify.annotations.Nullable;

/**
 * Turns a column's values into hashes on the executors. It is a hasher in a form that Spark can
 * ship.
 */
record ColumnKeys(
    long seed, boolean trims, boolean ignoresCase, boolean numeric, @Nullable AddressType type)
    implements Serializable {
  static final String COLLATE = "collate";
  private static final String DECLARED_TYPE = "__CHAR_VARCHAR_TYPE_STRING";

  enum Type {
    INTEGER,
    TEXT,
    BINARY
  }

  ColumnKeys(KeyHasher hasher) {
    this(hasher.seed(), hasher.trims(), hasher.ignoresCase(), hasher.isNumeric(), hasher.type());
  }

  KeyHasher hasher() {
    KeyHasher hasher =
        KeyHasher.DEFAULT
            .withSeed(seed)
            .withTrim(trims)
            .withIgnoreCase(ignoresCase)
            .withNumeric(numeric)
            .withType(type);
    // Keys are hashed on other machines, so a lookup must ask for parents at every depth.
    for (int word = 0;
        type != null && type != AddressType.EMAIL && word < KeyNotes.DEPTH_WORDS;
        word++) {
      hasher.notes().addDepths(word, -1);
    }
    return hasher;
  }

  static Type typeOf(Dataset<?> data, Column key) {
    DataType type = data.select(key).schema().fields()[0].dataType();
    if (type instanceof IntegralType) {
      return Type.INTEGER;
    }
    if (type.equals(DataTypes.BinaryType)) {
      return Type.BINARY;
    }
    if (type instanceof StringType && !isCollated(type)) {
      return Type.TEXT;
    }
    throw new IllegalArgumentException(
        key
            + " is of type "
            + type.simpleString()
            + "; cast it to an integer, a binary, or a string with the default collation");
  }

  /**
   * Under such a collation Spark finds strings equal whose bytes differ, and a filter would not.
   */
  static boolean isCollated(DataType type) {
    return !type.equals(DataTypes.StringType) && type.simpleString().contains(COLLATE);
  }

  /**
   * Spark pads a CHAR column to the width of whatever it is compared with, so its keys are trimmed.
   */
  static KeyHasher hasherFor(Dataset<?> data, Column key, KeyHasher wanted) {
    if (wanted.type() != null && typeOf(data, key) == Type.INTEGER) {
      throw new IllegalArgumentException(
          key + " holds integers, which are not of type " + wanted.type());
    }
    Metadata about = data.select(key).schema().fields()[0].metadata();
    boolean padded =
        about.contains(DECLARED_TYPE) && about.getString(DECLARED_TYPE).startsWith("char");
    return padded ? wanted.withTrim(true) : wanted;
  }

  /** Hashes a value as a UDF gets it. */
  static long hash(KeyHasher hasher, Object value) {
    if (value instanceof Long id) {
      return hasher.hash(id);
    }
    byte[] key = Key.of(value);
    return hasher.hash(key, 0, key.length);
  }

  /** Returns the hashes of the values that are not null, in blocks, read from Spark's own rows. */
  JavaRDD<long[]> hashes(Dataset<?> data, Column key) {
    Type stored = typeOf(data, key);
    Column value = stored == Type.INTEGER ? key.cast(DataTypes.LongType) : key;
    return data.select(value)
        .queryExecution()
        .toRdd()
        .toJavaRDD()
        .mapPartitions(rows -> new Blocks(rows, stored, hasher()));
  }

  private static boolean isUtf8(byte[] bytes) {
    int all = 0;
    for (byte b : bytes) {
      all |= b;
    }
    return all >= 0 || Arrays.equals(new String(bytes, UTF_8).getBytes(UTF_8), bytes);
  }

  private record Blocks(Iterator<InternalRow> rows, Type type, KeyHasher hasher)
      implements Iterator<long[]> {
    @Override
    public boolean hasNext() {
      return rows.hasNext();
    }

    @Override
    public long[] next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      long[] hashes = new long[Keys.BATCH + 1];
      int count = 0;
      while (count < Keys.BATCH && rows.hasNext()) {
        InternalRow row = rows.next();
        if (row.isNullAt(0)) {
          continue;
        }
        if (type == Type.INTEGER) {
          hashes[count++] = hasher.hash(row.getLong(0));
          continue;
        }
        byte[] bytes = type == Type.BINARY ? row.getBinary(0) : row.getUTF8String(0).getBytes();
        if (hasher.type() != null) {
          ByteSlices one = new ByteSlices(bytes);
          one.add(0, bytes.length);
          ByteSlices each = hasher.separate(one);
          hashes =
              count + each.size() > hashes.length
                  ? Arrays.copyOf(hashes, count + each.size())
                  : hashes;
          for (int i = 0; i < each.size(); i++) {
            hashes[count++] = hasher.hash(each.data(), each.offset(i), each.length(i));
          }
          continue;
        }
        hashes[count++] = hasher.hash(bytes, 0, bytes.length);
        if (type == Type.TEXT && !isUtf8(bytes)) {
          // A UDF gets such a string with its bad bytes replaced, so it must be found in that form
          // too.
          hashes[count++] = hasher.hash(new String(bytes, UTF_8));
        }
      }
      return Arrays.copyOf(hashes, count);
    }
  }
}
