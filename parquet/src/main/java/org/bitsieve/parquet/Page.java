package org.bitsieve.parquet;

import static org.bitsieve.parquet.ParquetFiles.check;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.key.ByteSlices;
import org.jspecify.annotations.Nullable;

/** One page of a column, which the first batch that needs it unpacks. Thread-safe. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here starts where its array does.
final class Page {
  static final int MAX_BYTES = 128 << 20;
  private static final int MAX_ROWS = 1 << 23;

  private final Field field;
  private final CompressionCodec codec;
  private final PageHeader header;
  private final @Nullable ByteSlices dictionary;
  private final Buffers buffers;

  /** Packed, until there are values; which may lie in it. */
  private ByteBuffer bytes;

  private int released;
  private @Nullable ByteSlices values;
  private boolean tried;

  Page(
      Field field,
      CompressionCodec codec,
      PageHeader header,
      ByteBuffer packed,
      @Nullable ByteSlices dictionary,
      Buffers buffers) {
    this.buffers = buffers;
    this.field = field;
    this.codec = codec;
    this.header = header;
    bytes = packed;
    this.dictionary = dictionary;
  }

  /** No checksum covers a header, so it is compared with itself and with the footer. */
  static void checkHeader(PageHeader header, ColumnMetaData chunk) throws IOException {
    PageType type = header.getType();
    check(
        header.isSetData_page_header() == (type == PageType.DATA_PAGE)
            && header.isSetData_page_header_v2() == (type == PageType.DATA_PAGE_V2)
            && header.isSetDictionary_page_header() == (type == PageType.DICTIONARY_PAGE),
        "a page is of two types");
    check(
        chunk.getCodec() != CompressionCodec.UNCOMPRESSED
            || header.getCompressed_page_size() == header.getUncompressed_page_size(),
        "a page has the wrong size");
    if (header.isSetCrc() && (type == PageType.DATA_PAGE || type == PageType.DATA_PAGE_V2)) {
      Encoding encoding =
          type == PageType.DATA_PAGE
              ? header.getData_page_header().getEncoding()
              : header.getData_page_header_v2().getEncoding();
      check(
          chunk.getEncodings().contains(encoding), "a page has an encoding that its column lacks");
    }
    check(
        rows(header) >= 0
            && Math.min(header.getUncompressed_page_size(), header.getCompressed_page_size()) >= 0,
        "a page has a negative size");
    if (rows(header) > MAX_ROWS
        || Math.max(header.getUncompressed_page_size(), header.getCompressed_page_size())
            > MAX_BYTES) {
      throw tooLarge();
    }
  }

  static BadInput tooLarge() {
    return new BadInput(
        "a page has over 128 MiB or 8 million values; write the file with smaller pages or row groups");
  }

  int rows() {
    return rows(header);
  }

  private static int rows(PageHeader header) {
    return switch (header.getType()) {
      case DATA_PAGE -> header.getData_page_header().getNum_values();
      case DATA_PAGE_V2 -> header.getData_page_header_v2().getNum_values();
      case DICTIONARY_PAGE -> header.getDictionary_page_header().getNum_values();
      case INDEX_PAGE -> 0;
    };
  }

  /** Returns each row's key, which is empty for a null. */
  synchronized ByteSlices values() throws IOException {
    if (values == null) {
      check(!tried, "a page cannot be read");
      tried = true;
      CRC32 checksum = new CRC32();
      checksum.update(bytes.array(), 0, header.isSetCrc() ? bytes.limit() : 0);
      check((int) checksum.getValue() == header.getCrc(), "a page fails its checksum");
      values =
          header.getType() == PageType.DATA_PAGE_V2
              ? decodeV2(header.getData_page_header_v2())
              : decodeV1();
    }
    return values;
  }

  /** Says that so many of its rows are no longer in use. */
  synchronized void release(int count) {
    released += count;
    if (released == rows()) {
      buffers.give(bytes);
    }
  }

  private void unpack(CompressionCodec with, int offset) throws IOException {
    ByteBuffer packed = bytes;
    bytes = buffers.take(header.getUncompressed_page_size() - offset);
    if (bytes.limit() > 0) {
      PageCodecs.unpack(with, packed, offset, bytes);
    }
    buffers.give(packed);
  }

  private ByteSlices decodeV1() throws IOException {
    if (codec != CompressionCodec.UNCOMPRESSED) {
      unpack(codec, 0);
    }
    DataPageHeader about = header.getData_page_header();
    if (about == null || field.maxLevel() == 0) {
      return decode(about == null ? Encoding.PLAIN : about.getEncoding(), null, 0);
    } else if (about.getDefinition_level_encoding() != Encoding.RLE) {
      throw new BadInput("its nulls are in an obsolete encoding; write the file again");
    }
    int length = bytes.getInt(0);
    return decode(
        about.getEncoding(),
        ParquetFiles.runs(bytes, Integer.BYTES, length),
        Integer.BYTES + length);
  }

  /** Its levels are not compressed. */
  private ByteSlices decodeV2(DataPageHeaderV2 about) throws IOException {
    int skipped = about.getRepetition_levels_byte_length();
    int length = about.getDefinition_levels_byte_length();
    byte[] levels = ParquetFiles.stream(bytes, skipped, length).readAllBytes();
    unpack(about.isIs_compressed() ? codec : CompressionCodec.UNCOMPRESSED, skipped + length);
    return decode(
        about.getEncoding(),
        field.maxLevel() == 0 ? null : ParquetFiles.runs(ByteBuffer.wrap(levels), 0, length),
        0);
  }

  private ByteSlices decode(Encoding encoding, @Nullable InputStream levels, int offset)
      throws IOException {
    boolean[] isNull = new boolean[rows()];
    int count = isNull.length;
    if (levels != null) {
      var decoder =
          new RunLengthBitPackingHybridDecoder(
              Integer.SIZE - Integer.numberOfLeadingZeros(field.maxLevel()), levels);
      for (int i = 0; i < isNull.length; i++) {
        isNull[i] = decoder.readInt() < field.maxLevel();
        count -= isNull[i] ? 1 : 0;
      }
    }
    check(
        !header.isSetCrc()
            || !header.isSetData_page_header_v2()
            || header.getData_page_header_v2().getNum_nulls() == isNull.length - count,
        "its counts of nulls differ");
    ByteBuffer body = bytes.position(offset);
    ByteSlices present =
        count == 0 ? new ByteSlices() : Values.decode(field, encoding, body, count, dictionary);
    // Some writers without checksums pad their pages.
    check(count == 0 || !header.isSetCrc() || !body.hasRemaining(), "a page has bytes left over");
    if (count == isNull.length) {
      return present;
    }
    ByteSlices all = new ByteSlices(present.data());
    for (int i = 0, next = 0; i < isNull.length; next += isNull[i++] ? 0 : 1) {
      all.add(isNull[i] ? 0 : present.offset(next), isNull[i] ? 0 : present.length(next));
    }
    return all;
  }
}
