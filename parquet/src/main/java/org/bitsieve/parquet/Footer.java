package org.bitsieve.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.bitsieve.parquet.ParquetFiles.check;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Options;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/** A file's footer. No checksum covers it, so what it says twice is compared. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here starts where its array does.
final class Footer {
  static final String MAGIC = "PAR1";
  private static final int MAX_BYTES = 64 << 20;

  /** It takes up to ten times its size once parsed, which may be a third of the heap. */
  private static final int HEAP_PER_BYTE = 30;

  final FileChannel file;
  final FileMetaData content;
  private final long start;
  final List<Field> fields;

  /** Those with a part that the parser passed over, which may have said what their values mean. */
  private final Set<Field> partlyRead = new HashSet<>();

  /** Where the column chunks that have values start, in ascending order. */
  private final long[] chunkStarts;

  Footer(FileChannel file, Options options) throws IOException {
    this.file = file;
    long end = file.size() - Long.BYTES;
    ByteBuffer tail =
        ParquetFiles.read(file, end, ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN));
    int length = tail.getInt();
    check(
        new String(tail.array(), ISO_8859_1).endsWith(MAGIC) && length <= end, "it has no footer");
    check(length <= MAX_BYTES, "its footer is over 64 MiB");
    options.requireHeap(
        (long) HEAP_PER_BYTE * length, "its footer", "write the file with larger row groups");
    start = end - length;
    ByteBuffer bytes = ParquetFiles.read(file, start, ByteBuffer.allocate(length));
    content = Util.readFileMetaData(ParquetFiles.stream(bytes, 0, length), length);
    refuseJoined(file, start - endOfData());
    fields = Field.allIn(content.getSchema());
    String text = new String(bytes.array(), ISO_8859_1);
    for (Field field : fields) {
      SchemaElement element = field.element();
      if (!element.isSetLogicalType() && !element.isSetConverted_type() && !holds(text, element)) {
        partlyRead.add(field);
      }
    }
    check(
        groups().stream().mapToLong(RowGroup::getNum_rows).sum() == content.getNum_rows(),
        "its counts of rows differ");
    chunkStarts =
        groups().stream()
            .flatMap(group -> group.getColumns().stream())
            .filter(chunk -> chunk.isSetMeta_data() && chunk.getMeta_data().getNum_values() > 0)
            .mapToLong(chunk -> startOf(chunk.getMeta_data()))
            .sorted()
            .toArray();
  }

  private static boolean holds(String footer, SchemaElement element) throws IOException {
    ByteArrayOutputStream written = new ByteArrayOutputStream();
    try {
      element.write(new TCompactProtocol(new TIOStreamTransport(written)));
    } catch (TException e) {
      throw new IOException(e);
    }
    return footer.contains(written.toString(ISO_8859_1));
  }

  boolean isPartlyRead(Field field) {
    return partlyRead.contains(field);
  }

  List<RowGroup> groups() {
    return content.getRow_groups();
  }

  /** Returns a field's chunk in a group that has rows. */
  ColumnMetaData chunk(RowGroup group, Field field) throws IOException {
    ColumnChunk chunk = group.getColumns().get(field.index());
    if (chunk.isSetCrypto_metadata() || chunk.isSetFile_path()) {
      throw new BadInput("column \"" + field.name() + "\" is encrypted, or lies in another file");
    }
    ColumnMetaData pages = chunk.getMeta_data();
    check(
        group.getNum_rows() > 0
            && (field.maxRepetition() == 0
                ? pages.getNum_values() == group.getNum_rows()
                : pages.getNum_values() >= group.getNum_rows()),
        "its counts of rows differ");
    check(
        pages.getType() == field.element().getType()
            && String.join(".", pages.getPath_in_schema()).equalsIgnoreCase(field.name()),
        "a column differs from its schema");
    return pages;
  }

  static long startOf(ColumnMetaData chunk) {
    long words = chunk.getDictionary_page_offset();
    // Some writers give 0 where there is no dictionary.
    return words > 0 ? Math.min(words, chunk.getData_page_offset()) : chunk.getData_page_offset();
  }

  /** Returns where the next chunk starts, or else the footer. */
  long limitOf(ColumnMetaData chunk) throws IOException {
    int at = Arrays.binarySearch(chunkStarts, startOf(chunk));
    long limit = at + 1 < chunkStarts.length ? chunkStarts[at + 1] : start;
    check(
        limit > chunkStarts[at] && (at == 0 || chunkStarts[at - 1] < chunkStarts[at]),
        "its columns overlap");
    return limit;
  }

  /** The last of several files begins after as many bytes as its footer does not account for. */
  private static void refuseJoined(FileChannel file, long unaccounted) throws IOException {
    if (unaccounted >= MAGIC.length() && unaccounted < file.size()) {
      ByteBuffer seam = ByteBuffer.allocate(2 * MAGIC.length());
      file.read(seam, unaccounted - MAGIC.length());
      if (new String(seam.array(), ISO_8859_1).equals(MAGIC + MAGIC)) {
        throw BadInput.joined(ParquetFiles.NAME);
      }
    }
  }

  private long endOfData() {
    long end = MAGIC.length();
    for (RowGroup group : groups()) {
      for (ColumnChunk chunk : group.getColumns()) {
        end = Math.max(end, chunk.getColumn_index_offset() + chunk.getColumn_index_length());
        end = Math.max(end, chunk.getOffset_index_offset() + chunk.getOffset_index_length());
        if (chunk.isSetMeta_data()) {
          ColumnMetaData pages = chunk.getMeta_data();
          end = Math.max(end, startOf(pages) + pages.getTotal_compressed_size());
          end = Math.max(end, pages.getBloom_filter_offset() + pages.getBloom_filter_length());
        }
      }
    }
    return end;
  }
}
