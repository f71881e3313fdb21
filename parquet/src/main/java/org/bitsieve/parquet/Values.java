package org.bitsieve.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.bitsieve.key.ByteSlices;

/** Decodes a page's values to their plain bytes. Those that are stored so stay where they are. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here starts where its array does.
final class Values {
  private Values() {}

  /** Reads from the body's position, and leaves that after the last value. */
  static ByteSlices decode(Field field, Encoding encoding, ByteBuffer body, int count)
      throws IOException {
    return encoding == Encoding.PLAIN && field.type() != Type.BOOLEAN
        ? inPlace(body, count, field.width())
        : convert(field, encoding, body, count);
  }

  private static ByteSlices inPlace(ByteBuffer body, int count, int width) {
    ByteSlices values = new ByteSlices(body.array());
    int at = body.position();
    int prefix = width == 0 ? Integer.BYTES : 0;
    for (int i = 0; i < count; i++) {
      int length = width == 0 ? body.getInt(at) : width;
      values.add(Objects.checkFromIndexSize(at + prefix, length, body.limit()), length);
      at += prefix + length;
    }
    body.position(at);
    return values;
  }

  private static ByteSlices convert(Field field, Encoding encoding, ByteBuffer body, int count)
      throws IOException {
    Type type = field.type();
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
    ByteSlices values = new ByteSlices();
    ByteBuffer number = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      byte[] value =
          switch (type) {
            case BOOLEAN -> number.put(0, (byte) (reader.readBoolean() ? 1 : 0)).array();
            case INT32 -> number.putInt(0, reader.readInteger()).array();
            case INT64 -> number.putLong(0, reader.readLong()).array();
            case FLOAT -> number.putFloat(0, reader.readFloat()).array();
            case DOUBLE -> number.putDouble(0, reader.readDouble()).array();
            case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> reader.readBytes().getBytesUnsafe();
          };
      int length = type == Type.BYTE_ARRAY ? value.length : field.width();
      bytes += length;
      if (bytes > Page.MAX_BYTES) {
        throw Page.tooLarge();
      }
      values.append(value, 0, length);
    }
    // The library's readers take all of the page.
    body.position(
        encoding == Encoding.BYTE_STREAM_SPLIT
            ? Math.toIntExact(body.position() + bytes)
            : body.limit());
    return values;
  }
}
