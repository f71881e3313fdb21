package org.bitsieve.parquet;

import static org.bitsieve.parquet.ParquetFiles.check;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.bitsieve.input.batch.BadInput;
import org.jspecify.annotations.Nullable;

/** One page of a column, as it is stored until it is decoded. Not thread-safe. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here starts where its array does.
final class Page {
  static final int MAX_BYTES = 128 << 20;
  private static final int MAX_ENTRIES = 1 << 23;

  /**
   * What a page holds. It has an entry for each value, and for each null and empty list.
   *
   * @param repetitions null if the column is in no list
   * @param definitions null if no entry lacks a value
   * @param count the number of values
   * @param indexes those of the values in the column's dictionary; or else there are values
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Content(
      int @Nullable [] repetitions,
      int @Nullable [] definitions,
      int count,
      int @Nullable [] indexes,
      Values values) {}

  final PageHeader header;
  private final Field field;
  private final CompressionCodec codec;
  private final Buffers buffers;

  /** Packed, until it is decoded. Its values may then lie in it. */
  ByteBuffer bytes;

  Page(Field field, CompressionCodec codec, PageHeader header, ByteBuffer packed, Buffers buffers) {
    this.buffers = buffers;
    this.field = field;
    this.codec = codec;
    this.header = header;
    bytes = packed;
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
      check(
          chunk.getEncodings().contains(encoding(header)),
          "a page has an encoding that its column lacks");
    }
    check(
        entries(header) >= 0
            && Math.min(header.getUncompressed_page_size(), header.getCompressed_page_size()) >= 0,
        "a page has a negative size");
    if (entries(header) > MAX_ENTRIES
        || Math.max(header.getUncompressed_page_size(), header.getCompressed_page_size())
            > MAX_BYTES) {
      throw tooLarge();
    }
  }

  static BadInput tooLarge() {
    return new BadInput(
        "a page has over 128 MiB or 8 million values; write the file with smaller pages or row groups");
  }

  int entries() {
    return entries(header);
  }

  private static int entries(PageHeader header) {
    return switch (header.getType()) {
      case DATA_PAGE -> header.getData_page_header().getNum_values();
      case DATA_PAGE_V2 -> header.getData_page_header_v2().getNum_values();
      case DICTIONARY_PAGE -> header.getDictionary_page_header().getNum_values();
      case INDEX_PAGE -> 0;
    };
  }

  boolean isDictionary() {
    return header.isSetDictionary_page_header();
  }

  boolean usesDictionary() {
    Encoding encoding = encoding(header);
    return encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
  }

  private static Encoding encoding(PageHeader header) {
    return switch (header.getType()) {
      case DATA_PAGE -> header.getData_page_header().getEncoding();
      case DATA_PAGE_V2 -> header.getData_page_header_v2().getEncoding();
      case DICTIONARY_PAGE, INDEX_PAGE -> Encoding.PLAIN;
    };
  }

  void verify() throws IOException {
    CRC32 checksum = new CRC32();
    checksum.update(bytes.array(), 0, header.isSetCrc() ? bytes.limit() : 0);
    check((int) checksum.getValue() == header.getCrc(), "a page fails its checksum");
  }

  /** Call it once. */
  Content decode() throws IOException {
    verify();
    return header.getType() == PageType.DATA_PAGE_V2
        ? decodeV2(header.getData_page_header_v2())
        : decodeV1();
  }

  /** Says that neither it nor its values are in use any longer. */
  void release() {
    buffers.give(bytes);
  }

  private void unpack(CompressionCodec with, int offset) throws IOException {
    ByteBuffer packed = bytes;
    bytes = buffers.take(header.getUncompressed_page_size() - offset);
    if (bytes.limit() > 0) {
      PageCodecs.unpack(with, packed, offset, bytes);
    }
    buffers.give(packed);
  }

  private Content decodeV1() throws IOException {
    if (codec != CompressionCodec.UNCOMPRESSED) {
      unpack(codec, 0);
    }
    DataPageHeader about = header.getData_page_header();
    return about == null
        ? content(null, null)
        : content(
            levelsV1(about.getRepetition_level_encoding(), field.maxRepetition(), false),
            levelsV1(about.getDefinition_level_encoding(), field.maxLevel(), true));
  }

  private int @Nullable [] levelsV1(Encoding encoding, int highest, boolean areDefinitions)
      throws IOException {
    if (highest > 0 && encoding != Encoding.RLE) {
      throw new BadInput("its nulls are in an obsolete encoding; write the file again");
    }
    return levels(highest == 0 ? 0 : bytes.getInt(), highest, areDefinitions);
  }

  /** Its levels are not compressed. */
  private Content decodeV2(DataPageHeaderV2 about) throws IOException {
    int[] repetitions =
        levels(about.getRepetition_levels_byte_length(), field.maxRepetition(), false);
    int[] definitions = levels(about.getDefinition_levels_byte_length(), field.maxLevel(), true);
    unpack(about.isIs_compressed() ? codec : CompressionCodec.UNCOMPRESSED, bytes.position());
    Content content = content(repetitions, definitions);
    check(
        !header.isSetCrc()
            || field.maxRepetition() > 0
            || about.getNum_nulls() == entries() - content.count,
        "its counts of nulls differ");
    return content;
  }

  private int @Nullable [] levels(int length, int highest, boolean areDefinitions)
      throws IOException {
    int start = Objects.checkFromIndexSize(bytes.position(), length, bytes.limit());
    ByteBuffer runs = bytes.duplicate().limit(start + length);
    bytes.position(start + length);
    boolean isAll = areDefinitions && Runs.isRepeat(runs.duplicate(), highest, entries());
    return highest == 0 || isAll ? null : Runs.decode(runs, Runs.widthOf(highest), entries());
  }

  private Content content(int @Nullable [] repetitions, int @Nullable [] definitions)
      throws IOException {
    int entries = entries();
    int count = definitions == null ? entries : countOf(field.maxLevel(), definitions, entries);
    boolean hasIndexes = usesDictionary();
    int[] indexes = !hasIndexes ? null : Runs.decode(bytes, count == 0 ? 0 : bytes.get(), count);
    Values values =
        hasIndexes || count == 0
            ? Values.NONE
            : Values.decode(field, encoding(header), bytes, count);
    // Some writers without checksums pad their pages.
    check(count == 0 || !header.isSetCrc() || !bytes.hasRemaining(), "a page has bytes left over");
    return new Content(repetitions, count == entries ? null : definitions, count, indexes, values);
  }

  private static int countOf(int level, int[] levels, int entries) {
    int count = 0;
    for (int i = 0; i < entries; i++) {
      // One for a level that is not lower, and no branch.
      count += (level - 1 - levels[i]) >>> (Integer.SIZE - 1);
    }
    return count;
  }
}
