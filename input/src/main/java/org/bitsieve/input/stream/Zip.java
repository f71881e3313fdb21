package org.bitsieve.input.stream;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Options;

/** A zip archive, whose files are checked against their checksums as they are read. */
public final class Zip implements Closeable {
  private static final int MAX_END_BYTES = 22 + 0xFFFF;
  private static final int COUNT_OFFSET = 10;
  private static final int LIST_BYTES_OFFSET = 12;
  private static final int ZIP64_LIST_BYTES_OFFSET = 40;

  /** The library holds the list at twelve times its size, which may be a seventh of the heap. */
  private static final int HEAP_PER_LIST_BYTE = 84;

  private static final int NAME_OFFSET = 30;
  private static final String NAME = "zip archive";
  private static final Pattern HIDDEN =
      Pattern.compile("(?s)(.*/)?(__MACOSX/.*|\\._[^/]*|\\.DS_Store)");

  /** One of its files. */
  public record Member(ZipFile zip, ZipArchiveEntry entry) {
    public String name() {
      return entry.getName();
    }

    private boolean matches(String pattern) {
      return FilenameUtils.wildcardMatch(name(), pattern, IOCase.INSENSITIVE)
          || FilenameUtils.wildcardMatch(
              name().substring(name().lastIndexOf('/') + 1), pattern, IOCase.INSENSITIVE);
    }

    /** Returns its bytes when unpacked. Reading fails if there are more or fewer. */
    public long size() {
      return entry.getSize();
    }

    public InputStream open() throws IOException {
      if (!zip.canReadEntryData(entry)) {
        throw new BadInput("it is encrypted, or packed by an unusual method; unzip it first");
      }
      return checked(zip.getInputStream(entry), entry);
    }
  }

  /** What the archive's last record says of its list of files. */
  private record End(char count, long listBytes) {
    static End of(FileChannel file) throws IOException {
      byte[] tail =
          Channels.newInputStream(file.position(Math.max(0, file.size() - MAX_END_BYTES)))
              .readAllBytes();
      String text = new String(tail, ISO_8859_1);
      ByteBuffer fields = ByteBuffer.wrap(tail).order(LITTLE_ENDIAN);
      int end = Objects.checkIndex(text.lastIndexOf("PK\5\6"), tail.length);
      int stated = fields.getInt(end + LIST_BYTES_OFFSET);
      long listBytes =
          stated == -1
              ? fields.getLong(text.lastIndexOf("PK\6\6", end) + ZIP64_LIST_BYTES_OFFSET)
              : Integer.toUnsignedLong(stated);
      return new End(fields.getChar(end + COUNT_OFFSET), Math.min(listBytes, file.size()));
    }
  }

  private final ZipFile zip;

  /** It takes the file over. */
  public Zip(FileChannel file, Options options) throws BadInput {
    try {
      End end = End.of(file);
      options.requireHeap(
          HEAP_PER_LIST_BYTE * end.listBytes, "its list of files", "unzip it first");
      zip = ZipFile.builder().setSeekableByteChannel(file).get();
      List<ZipArchiveEntry> entries = Collections.list(zip.getEntries());
      checkCount(end.count, entries.size());
      checkNames(file, entries);
    } catch (BadInput e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw BadInput.damaged(NAME, new IOException("its list of files cannot be read", e));
    }
    // The library reads only the last of several archives.
    if (zip.getFirstLocalFileHeaderOffset() > 0) {
      throw BadInput.joined(NAME);
    }
  }

  /** The library ends its list without a word at an entry that is damaged. */
  private static void checkCount(char stated, int found) throws IOException {
    // The highest value says that the count is in a Zip64 record.
    if (stated != Character.MAX_VALUE && stated != (char) found) {
      throw new IOException("it lists " + found + " files");
    }
  }

  /**
   * No checksum covers a name, but each is stored twice. A workbook's parts are found by theirs.
   */
  private static void checkNames(FileChannel file, List<ZipArchiveEntry> entries)
      throws IOException {
    for (ZipArchiveEntry entry : entries) {
      ByteBuffer name = ByteBuffer.allocate(entry.getRawName().length);
      file.read(name, entry.getLocalHeaderOffset() + NAME_OFFSET);
      if (!Arrays.equals(name.array(), entry.getRawName())) {
        throw new IOException("a name differs");
      }
    }
  }

  /** Returns its files in order, without those in which macOS keeps attributes. */
  public List<Member> members() {
    return Collections.list(zip.getEntries()).stream()
        .filter(
            entry ->
                !entry.isDirectory()
                    && !entry.isUnixSymlink()
                    && !HIDDEN.matcher(entry.getName()).matches())
        .map(entry -> new Member(zip, entry))
        .toList();
  }

  /** Returns those whose path or name matches a pattern; all, if there is no pattern. */
  public List<Member> members(List<String> patterns, Options options) throws BadInput {
    List<Member> all = members();
    List<Member> chosen =
        all.stream()
            .filter(member -> patterns.isEmpty() || patterns.stream().anyMatch(member::matches))
            .toList();
    if (chosen.isEmpty() && !patterns.isEmpty()) {
      throw new BadInput(
          options.named("none of its files matches {members}; it has ")
              + all.stream().limit(20).map(Member::name).collect(Collectors.joining(", ")));
    }
    return chosen;
  }

  public boolean has(String name) {
    return zip.getEntry(name) != null;
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }

  private static InputStream checked(InputStream in, ZipArchiveEntry entry) {
    return new BulkInputStream() {
      private final CRC32 checksum = new CRC32();
      private long size;

      @Override
      public int read(byte[] buffer, int offset, int length) throws BadInput {
        try {
          int count = in.read(buffer, offset, length);
          checksum.update(buffer, offset, Math.max(count, 0));
          size += Math.max(count, 0);
          if (count < 0
              ? (size != entry.getSize() || checksum.getValue() != entry.getCrc())
              : size > entry.getSize()) {
            throw new IOException("a file in it fails its checksum");
          }
          return count;
        } catch (IOException | RuntimeException e) {
          throw BadInput.damaged(NAME, e);
        }
      }

      @Override
      public void close() throws IOException {
        in.close();
      }
    };
  }
}
