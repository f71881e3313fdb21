package org.bitsieve.parquet;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.UUID;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.Key;
import org.jspecify.annotations.Nullable;

/** Turns a page's values into keys. Plain text and dictionary entries stay where they are. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here starts where its array does.
final class Values {
  private Values() {}

  /** Reads from the body's position, and leaves that after the last value. */
  static ByteSlices decode(
      Field field, Encoding encoding, ByteBuffer body, int count, @Nullable ByteSlices dictionary)
      throws IOException {
    if (encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY) {
      return lookUp(Objects.requireNonNull(dictionary, "a dictionary is missing"), body, count);
    }
    return encoding == Encoding.PLAIN && field.element().getType() == Type.BYTE_ARRAY
        ? inPlace(body, count)
        : convert(field, encoding, body, count);
  }

  private static ByteSlices lookUp(ByteSlices dictionary, ByteBuffer body, int count)
      throws IOException {
    int width = body.get();
    InputStream in = ParquetFiles.runs(body, body.position(), body.remaining());
    var ids = new RunLengthBitPackingHybridDecoder(width, in);
    ByteSlices keys = new ByteSlices(dictionary.data());
    for (int i = 0; i < count; i++) {
      int id = ids.readInt();
      keys.add(dictionary.offset(id), dictionary.length(id));
    }
    body.position(body.limit() - in.available());
    return keys;
  }

  private static ByteSlices inPlace(ByteBuffer body, int count) {
    ByteSlices keys = new ByteSlices(body.array());
    int at = body.position();
    for (int i = 0; i < count; i++) {
      int length = body.getInt(at);
      keys.add(Objects.checkFromIndexSize(at + Integer.BYTES, length, body.limit()), length);
      at += Integer.BYTES + length;
    }
    body.position(at);
    return keys;
  }

  private static ByteSlices convert(Field field, Encoding encoding, ByteBuffer body, int count)
      throws IOException {
    Type type = field.element().getType();
    PrimitiveType primitive =
        new PrimitiveType(
            Repetition.REQUIRED,
            type == Type.BYTE_ARRAY
                ? PrimitiveTypeName.BINARY
                : PrimitiveTypeName.valueOf(type.name()),
            field.element().getType_length(),
            field.name());
    ValuesReader reader =
        org.apache.parquet.column.Encoding.valueOf(encoding.name())
            .getValuesReader(
                new ColumnDescriptor(new String[] {field.name()}, primitive, 0, 0),
                ValuesType.VALUES);
    reader.initFromPage(count, ByteBufferInputStream.wrap(body.slice()));
    Field.Form form = field.form();
    ByteSlices keys = new ByteSlices();
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      byte[] key = next(reader, form, type == Type.INT32);
      bytes += key.length;
      if (bytes > Page.MAX_BYTES) {
        throw Page.tooLarge();
      }
      keys.append(key, 0, key.length);
    }
    // The library's readers take all of the page, but plain values here have one width.
    long width =
        type == Type.INT32
            ? Integer.BYTES
            : type == Type.INT64 ? Long.BYTES : field.element().getType_length();
    boolean fixed = encoding == Encoding.PLAIN || encoding == Encoding.BYTE_STREAM_SPLIT;
    body.position(fixed ? Math.toIntExact(body.position() + width * count) : body.limit());
    return keys;
  }

  private static byte[] next(ValuesReader reader, Field.Form form, boolean isNarrow) {
    return switch (form) {
      case BYTES -> reader.readBytes().getBytesUnsafe();
      case SIGNED -> Key.of(isNarrow ? reader.readInteger() : reader.readLong());
      case UNSIGNED ->
          Key.of(
              Long.toUnsignedString(
                  isNarrow ? Integer.toUnsignedLong(reader.readInteger()) : reader.readLong()));
      case UUID -> {
        ByteBuffer halves = ByteBuffer.wrap(reader.readBytes().getBytesUnsafe());
        yield Key.of(new UUID(halves.getLong(), halves.getLong()));
      }
    };
  }
}
