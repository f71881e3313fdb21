package org.bitsieve.internal.container;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Function;
import org.bitsieve.internal.disk.MappedFiles;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.InvalidFileException;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/** A file that was read: its key options and its tree of sections. */
public record Container(String source, KeyHasher hasher, Section root, @Nullable SavedFile mapped) {
  /** One way to read a file. */
  public interface Reader {
    Container read(Path file) throws IOException;
  }

  /** Maps a file until it is garbage; see {@link #map(Path, Workspace, MappedFiles.Mapper)}. */
  public static Container map(Path path, Workspace workspace) throws IOException {
    return map(path, workspace, MappedFiles.UNTIL_GARBAGE);
  }

  /**
   * Maps a file, reading only its header and directory. A pipe cannot be mapped, so it is read. So
   * is a file of one chunk, which the first lookup would verify whole, if it fits the workspace.
   */
  public static Container map(Path path, Workspace workspace, MappedFiles.Mapper mapper)
      throws IOException {
    if (!Files.isRegularFile(path)) {
      return load(path, workspace);
    }
    try (FileChannel file = FileChannel.open(path)) {
      InputStream in = Channels.newInputStream(file);
      Start start = new Start(path.toString(), in);
      start.checkLength(file.size());
      if (start.header.bodyBytes() <= Math.min(Chunks.CHUNK_BYTES, workspace.memory())) {
        return start.readRest(in, true, workspace);
      }
      SavedFile mapped = new SavedFile(path, file, start.bytes, start.header.bodyBytes(), mapper);
      Section root = start.directory.toTree(e -> BufferWords.of(mapped, e.offset() / 8, e.words()));
      return new Container(start.source, start.header.hasher(), root, mapped);
    }
  }

  /**
   * Opens a regular file, if its root has this type, as content that is read on demand. Any other
   * is {@linkplain #load loaded}.
   */
  public static Container readOnDemandOrLoad(Path path, String type, Workspace workspace)
      throws IOException {
    if (Files.isRegularFile(path)) {
      FileChannel file = FileChannel.open(path);
      boolean kept = false;
      try {
        Start start = new Start(path.toString(), Channels.newInputStream(file));
        start.checkLength(file.size());
        long bytes = start.header.bodyBytes();
        ChunkReader chunks = new ChunkReader(start.source, file, bytes);
        Section root = start.directory.toTree(e -> chunks.content(e.offset() / 8, e.words()));
        kept = root.type().equals(type) && bytes > Chunks.CHUNK_BYTES;
        if (kept) {
          return new Container(start.source, start.header.hasher(), root, null);
        }
      } finally {
        if (!kept) {
          file.close();
        }
      }
    }
    return load(path, workspace);
  }

  /** Copies a whole file into the workspace, verified. */
  public static Container load(Path path, Workspace workspace) throws IOException {
    if (Files.isDirectory(path)) {
      throw new InvalidFileException(path.toString(), "this is a folder, not a Bitsieve file");
    }
    try (FileChannel file = FileChannel.open(path)) {
      InputStream in = Channels.newInputStream(file);
      Start start = new Start(path.toString(), in);
      boolean regular = Files.isRegularFile(path);
      if (regular) {
        start.checkLength(file.size());
      }
      Container container = start.readRest(in, regular, workspace);
      if (in.read() >= 0) {
        throw Chunks.damaged(start.source, "more bytes follow its end");
      }
      return container;
    }
  }

  /** Copies exactly one file's bytes from a stream into the workspace, verified. */
  public static Container read(String source, InputStream in, Workspace workspace)
      throws IOException {
    return new Start(source, in).readRest(in, false, workspace);
  }

  /** Copies an array that is exactly one file into the workspace, verified. */
  public static Container read(String source, byte[] bytes, Workspace workspace)
      throws IOException {
    InputStream in = new ByteArrayInputStream(bytes);
    Start start = new Start(source, in);
    start.checkLength(bytes.length);
    return start.readRest(in, true, workspace);
  }

  /** Tells whether a stream begins as a Bitsieve file does. */
  public static boolean isContainer(InputStream in) throws IOException {
    byte[] start = in.readNBytes(Long.BYTES);
    return start.length == Long.BYTES && Header.hasMagic(start);
  }

  public Container withRoot(Section other) {
    return new Container(source, hasher, other, null);
  }

  public String type() {
    return root.type();
  }

  /** Checks every byte that has not been checked yet. */
  public Container verify() throws InvalidFileException {
    if (mapped != null) {
      mapped.verifyAll();
    }
    return this;
  }

  /** Hands the sections to a kind's reader, and adds the file's name to its errors. */
  public <T> T decode(Function<Section, T> reader) throws InvalidFileException {
    try {
      return reader.apply(root);
    } catch (IllegalArgumentException e) {
      throw Chunks.damaged(source, String.valueOf(e.getMessage()));
    } catch (FilterUnavailableException e) {
      if (e.getCause() instanceof InvalidFileException cause) {
        throw cause;
      }
      throw e;
    }
  }

  public InvalidFileException unknownKind() {
    return Header.unknown(source, "kind \"" + type() + "\"");
  }

  /** The header and the directory, checked. */
  private static final class Start {
    final String source;
    final Header header;
    final Directory directory;
    final byte[] bytes;

    Start(String source, InputStream in) throws IOException {
      this.source = source;
      byte[] first = in.readNBytes(Header.BYTES);
      header = Header.parse(source, first);
      byte[] entries = in.readNBytes(header.directoryBytes());
      directory = Directory.parse(source, header, entries);
      bytes = ByteBuffer.allocate(first.length + entries.length).put(first).put(entries).array();
    }

    void checkLength(long actual) throws InvalidFileException {
      long expected = Chunks.fileBytes(header.bodyBytes());
      if (actual != expected) {
        throw Chunks.damaged(
            source,
            String.format(
                Locale.ROOT,
                "it is %s: %,d bytes instead of %,d",
                actual < expected ? "cut short" : "too long",
                actual,
                expected));
      }
    }

    Container readRest(InputStream in, boolean lengthChecked, Workspace workspace)
        throws IOException {
      InputStream whole = new SequenceInputStream(new ByteArrayInputStream(bytes), in);
      BodyReader body = new BodyReader(source, whole, header.bodyBytes(), lengthChecked, workspace);
      try {
        Section root = directory.toTree(body);
        body.verify();
        return new Container(source, header.hasher(), root, null);
      } catch (UncheckedIOException e) {
        throw e.getCause();
      }
    }
  }
}
