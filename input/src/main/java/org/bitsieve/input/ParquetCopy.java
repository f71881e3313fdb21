package org.bitsieve.input;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.ServiceLoader;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.batch.ParquetSupport;
import org.bitsieve.spi.FileVersion;
import org.jspecify.annotations.Nullable;

/**
 * Copies some rows of Parquet files, with all their columns. While the keys are read, each row is
 * only its place among all the rows. The copy is made once the last has been chosen.
 *
 * @hidden
 */
public final class ParquetCopy implements Closeable {
  /** A file that was read. A pipe's has no path, and stays open. */
  public static final class Part {
    private final String name;
    private final @Nullable Path path;
    private final @Nullable FileVersion version;
    private final FileChannel read;
    private final long firstPlace;

    private Part(String name, @Nullable Path path, FileChannel read, long firstPlace)
        throws IOException {
      this.name = name;
      this.path = path;
      version = path == null ? null : FileVersion.of(path);
      this.read = read;
      this.firstPlace = firstPlace;
    }

    public @Nullable Path path() {
      return path;
    }
  }

  private final List<Part> parts = new ArrayList<>();
  private final Places kept;
  private Options options = InputFormat.LINES.options;
  private long rows;

  public ParquetCopy(Path tempDir) throws IOException {
    kept = new Places(tempDir);
  }

  static ParquetSupport support() throws BadInput {
    return ServiceLoader.load(ParquetSupport.class, ParquetCopy.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () -> new BadInput("this is a Parquet file; add the library bitsieve-parquet"));
  }

  /** Returns the place of the file's first row. */
  long begin(String name, @Nullable Path path, FileChannel file, Options options)
      throws IOException {
    this.options = options;
    parts.add(new Part(name, path, file, rows));
    return rows;
  }

  void addRows(long count) {
    rows += count;
  }

  /** Keeps a row as a chunk gave it. They come in input order. */
  public void keep(byte[] row, int offset) throws IOException {
    kept.add(ByteBuffer.wrap(row).getLong(offset));
  }

  public List<Part> parts() {
    return List.copyOf(parts);
  }

  /** Writes one file, with the rows of these that were kept, or else with all their others. */
  public void write(List<Part> some, boolean ofKept, OutputStream out) throws IOException {
    try (ParquetSupport.Writer writer = support().write(out, options)) {
      for (Part part : some) {
        try (FileChannel again = part.path == null ? null : FileChannel.open(part.path)) {
          writer.append(
              again != null ? again : part.read,
              (first, count) -> {
                BitSet chosen = kept.among(part.firstPlace + first, count);
                chosen.flip(0, ofKept ? 0 : count);
                return chosen;
              });
          if (part.path != null && !Objects.equals(part.version, FileVersion.of(part.path))) {
            throw new BadInput("it was changed while it was read; run the command again");
          }
        } catch (BadInput e) {
          throw new InputException(part.name, String.valueOf(e.getMessage())).causedBy(e);
        }
      }
      writer.finish();
    }
  }

  @Override
  public void close() throws IOException {
    try (kept) {
      for (Part part : parts) {
        part.read.close();
      }
    }
  }
}
