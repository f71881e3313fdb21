package org.bitsieve.input;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicLong;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Format;
import org.bitsieve.input.batch.ParquetSupport;
import org.bitsieve.input.sheet.SheetFormat;
import org.bitsieve.input.stream.Zip;
import org.bitsieve.spi.Disk;
import org.jspecify.annotations.Nullable;

/**
 * Opens the sources in turn, each by its signature, and goes into folders and archives. Not
 * thread-safe.
 */
final class SourceQueue implements Closeable {
  private final InputFormat format;
  private final AtomicLong bytesRead;
  private final Runnable awaitEarlierBatches;
  private final Deque<Source> waiting;
  private final Deque<Zip.Member> members = new ArrayDeque<>();

  /** What the present source holds open, the last first. */
  private final Deque<Closeable> open = new ArrayDeque<>();

  private Closeable openMember = () -> {};
  private String sourceName = "";
  private String name = "";

  SourceQueue(KeyReader owner, Runnable awaitEarlierBatches) {
    format = owner.format;
    bytesRead = owner.bytesRead;
    this.awaitEarlierBatches = awaitEarlierBatches;
    waiting = new ArrayDeque<>(owner.sources);
  }

  /** Returns what messages call the file that was opened last. */
  String name() {
    return name;
  }

  /** Closes the last file and returns a reader of the next, or null if there is none. */
  Format.@Nullable Reader next() throws IOException {
    openMember.close();
    while (members.isEmpty()) {
      close();
      Source source = waiting.poll();
      if (source == null) {
        return null;
      }
      Path path = source.path();
      if (path != null && Files.isDirectory(path)) {
        List<Path> parts = PartFiles.in(path);
        for (int i = parts.size() - 1; i >= 0; i--) {
          waiting.push(Source.of(parts.get(i)));
        }
        continue;
      }
      Format.Reader reader = open(source);
      if (reader != null) {
        return held(reader);
      }
    }
    Zip.Member member = members.remove();
    name = sourceName + ", " + member.name();
    refuseIfTyped();
    InputStream stream = member.open();
    openMember = stream;
    Format.Reader reader = format.text.open(name, stream, awaitEarlierBatches);
    openMember = reader;
    return reader;
  }

  private <T extends Closeable> T held(T resource) {
    open.push(resource);
    return resource;
  }

  /** Returns null for an archive, whose files then wait in {@link #members}. */
  private Format.@Nullable Reader open(Source source) throws IOException {
    sourceName = name = source.name();
    Signature.Found found = Signature.of(held(source.open(bytesRead)), name);
    Path path = source.size().isPresent() ? source.path() : null;
    if (found.signature() != Signature.ZIP) {
      refuseIfTyped();
    }
    return switch (found.signature()) {
      case TEXT -> format.text.open(name, found.stream(), awaitEarlierBatches);
      case BITSIEVE -> new IndexReader(path, found.stream(), format.options, format.anyOrder);
      case PARQUET ->
          parquet().open(seekable(path, found.stream()), format.options, awaitEarlierBatches);
      case ZIP -> openZip(seekable(path, found.stream()), path);
    };
  }

  private void refuseIfTyped() throws BadInput {
    if (format.typedRows) {
      throw new BadInput("only the rows of a workbook can be written to one; write CSV instead");
    }
  }

  /** These formats are read from their end, so a pipe is first copied to a temporary file. */
  private FileChannel seekable(@Nullable Path path, InputStream stream) throws IOException {
    if (path != null) {
      FileChannel file = held(FileChannel.open(path));
      long size = file.size();
      open.push(() -> bytesRead.addAndGet(size));
      return file;
    }
    FileChannel copy = held(Disk.scratchFile(format.options.tempDir()));
    stream.transferTo(Channels.newOutputStream(copy));
    return copy;
  }

  private static ParquetSupport parquet() throws BadInput {
    return ServiceLoader.load(ParquetSupport.class, SourceQueue.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () -> new BadInput("this is a Parquet file; add the library bitsieve-parquet"));
  }

  private Format.@Nullable Reader openZip(FileChannel file, @Nullable Path path)
      throws IOException {
    Zip zip = held(new Zip(file, format.options));
    if (SheetFormat.isWorkbook(zip)) {
      return format.sheet().open(zip, file, path, awaitEarlierBatches);
    } else if (zip.has("[Content_Types].xml")
        || zip.has("META-INF/manifest.xml")
        || zip.has("Index/Document.iwa")) {
      throw new BadInput(
          "this is a document or a spreadsheet, but not .xlsx; save it as .xlsx or CSV");
    }
    members.addAll(zip.members());
    return null;
  }

  @Override
  public void close() throws IOException {
    openMember.close();
    while (!open.isEmpty()) {
      open.pop().close();
    }
  }
}
