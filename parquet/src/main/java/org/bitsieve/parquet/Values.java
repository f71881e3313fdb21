package org.bitsieve.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.Arrays;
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
import org.bitsieve.input.batch.BadInput;

/** A page's values, as Parquet's plain encoding lays them out, but with a byte for a boolean. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here starts where its array does.
final class Values {
  static final Values NONE = new Values(ByteBuffer.allocate(0), 0, 0);

  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  /** Collects values of one width, or of any for 0. */
  static final class Builder {
    private final int width;
    private ByteBuffer bytes = ByteBuffer.allocate(1 << 10).order(LITTLE_ENDIAN);
    private int count;

    Builder(int width) {
      this.width = width;
    }

    Builder add(byte[] value) throws BadInput {
      int length = width == 0 ? value.length : width;
      if (bytes.remaining() < Integer.BYTES + length) {
        if ((long) bytes.position() + length > Page.MAX_BYTES) {
          throw Page.tooLarge();
        }
        bytes =
            ByteBuffer.allocate(2 * (bytes.capacity() + length))
                .order(LITTLE_ENDIAN)
                .put(bytes.flip());
      }
      (width == 0 ? bytes.putInt(length) : bytes).put(value, 0, length);
      count++;
      return this;
    }

    Values build() {
      return new Values(bytes.flip(), count, width);
    }
  }

  final byte[] data;
  final int count;

  /** The bytes of each, or 0 if each has its length before it. */
  final int width;

  private final int first;

  /** For a width of 0: where each starts, with its length, and where the last ends. */
  private final int[] starts;

  /** Takes values where they are, and leaves the body's position after the last. */
  private Values(ByteBuffer body, int count, int width) {
    data = body.array();
    this.count = count;
    this.width = width;
    first = body.position();
    starts = width == 0 ? findStarts(data, first, body.limit(), count) : new int[0];
    body.position(
        width == 0 ? starts[count] : Math.addExact(first, Math.multiplyExact(width, count)));
  }

  private static int[] findStarts(byte[] data, int first, int limit, int count) {
    int[] starts = new int[count + 1];
    int at = first;
    for (int i = 0; i < count; i++) {
      starts[i] = at;
      int length = (int) INTS.get(data, at);
      at = Objects.checkFromIndexSize(at + Integer.BYTES, length, limit) + length;
    }
    starts[count] = at;
    return starts;
  }

  int offset(int index) {
    return width == 0 ? starts[index] + Integer.BYTES : first + index * width;
  }

  int length(int index) {
    return width == 0 ? starts[index + 1] - starts[index] - Integer.BYTES : width;
  }

  byte[] copy(int index) {
    return Arrays.copyOfRange(data, offset(index), offset(index) + length(index));
  }

  /** Returns the bytes of all of them. */
  int bytes() {
    return width == 0 ? starts[count] - first : width * count;
  }

  /** Writes the first so many of the chosen ones, which are in ascending order. */
  void put(int[] chosen, int number, ByteBuffer out) {
    int end =
        switch (width) {
          case Integer.BYTES -> putInts(chosen, number, out.array(), out.position());
          case Long.BYTES -> putLongs(chosen, number, out.array(), out.position());
          default -> putRuns(chosen, number, out.array(), out.position());
        };
    out.position(end);
  }

  private int putInts(int[] chosen, int number, byte[] to, int at) {
    for (int i = 0; i < number; i++) {
      INTS.set(to, at + Integer.BYTES * i, (int) INTS.get(data, first + Integer.BYTES * chosen[i]));
    }
    return at + Integer.BYTES * number;
  }

  private int putLongs(int[] chosen, int number, byte[] to, int at) {
    for (int i = 0; i < number; i++) {
      LONGS.set(to, at + Long.BYTES * i, longAt(first + Long.BYTES * chosen[i]));
    }
    return at + Long.BYTES * number;
  }

  private int putRuns(int[] chosen, int number, byte[] to, int start) {
    int at = start;
    for (int i = 0, next; i < number; i = next) {
      for (next = i + 1; next < number && chosen[next] == chosen[i] + next - i; ) {
        next++;
      }
      int from = offset(chosen[i]) - (width == 0 ? Integer.BYTES : 0);
      int length = offset(chosen[next - 1]) + length(chosen[next - 1]) - from;
      System.arraycopy(data, from, to, at, length);
      at += length;
    }
    return at;
  }

  int intAt(int offset) {
    return (int) INTS.get(data, offset);
  }

  long longAt(int offset) {
    return (long) LONGS.get(data, offset);
  }

  /** Returns a value of 4 or 8 bytes. */
  long integer(int index) {
    return width == Integer.BYTES ? intAt(first + index * width) : longAt(first + index * width);
  }

  /** Reads from the body's position, and leaves that after the last value. */
  static Values decode(Field field, Encoding encoding, ByteBuffer body, int count)
      throws IOException {
    return encoding == Encoding.PLAIN && field.type() != Type.BOOLEAN
        ? new Values(body, count, field.width())
        : convert(field, encoding, body, count);
  }

  private static Values convert(Field field, Encoding encoding, ByteBuffer body, int count)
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
    Builder builder = new Builder(field.width());
    ByteBuffer number = ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN);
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
      builder.add(value);
    }
    Values values = builder.build();
    // The library's readers take all of the page.
    body.position(
        encoding == Encoding.BYTE_STREAM_SPLIT ? body.position() + values.bytes() : body.limit());
    return values;
  }
}
