package org.bitsieve.parquet;

import java.io.IOException;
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

  static ByteSlices decode(
      Field field,
      Encoding encoding,
      ByteBuffer body,
      int offset,
      int count,
      @Nullable ByteSlices dictionary)
      throws IOException {
    if (encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY) {
      return lookUp(
          Objects.requireNonNull(dictionary, "a dictionary is missing"), body, offset, count);
    }
    return encoding == Encoding.PLAIN && field.element().getType() == Type.BYTE_ARRAY
        ? inPlace(body, offset, count)
        : convert(field, encoding, body, offset, count);
  }

  private static ByteSlices lookUp(ByteSlices dictionary, ByteBuffer body, int offset, int count)
      throws IOException {
    var ids =
        new RunLengthBitPackingHybridDecoder(
            body.get(offset), ParquetFiles.stream(body, offset + 1, body.limit() - offset - 1));
    ByteSlices keys = new ByteSlices(dictionary.data());
    for (int i = 0; i < count; i++) {
      int id = ids.readInt();
      keys.add(dictionary.offset(id), dictionary.length(id));
    }
    return keys;
  }

  private static ByteSlices inPlace(ByteBuffer body, int offset, int count) {
    ByteSlices keys = new ByteSlices(body.array());
    for (int i = 0, at = offset; i < count; i++) {
      int length = body.getInt(at);
      keys.add(Objects.checkFromIndexSize(at + Integer.BYTES, length, body.limit()), length);
      at += Integer.BYTES + length;
    }
    return keys;
  }

  private static ByteSlices convert(
      Field field, Encoding encoding, ByteBuffer body, int offset, int count) throws IOException {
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
    reader.initFromPage(
        count, ByteBufferInputStream.wrap(body.slice(offset, body.limit() - offset)));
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
