package org.bitsieve.internal.container;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.bitsieve.internal.disk.MappedFiles;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.InvalidFileException;
import org.bitsieve.store.Workspace;

/** A file that was read: its key options and its tree of sections. */
public record Container(
    String source, KeyHasher hasher, Section root, List<SavedFile> mapped, Parts parts) {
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
      return ContainerReader.read(
          path.toString(),
          file,
          (start, rest, position) -> {
            if (start.isOneChunk() && start.header.bodyBytes() <= workspace.memory()) {
              return start.readRest(rest, true, workspace);
            }
            SavedFile mapped = new SavedFile(path, file, position, start, mapper);
            Section root =
                start.directory.toTree(e -> BufferWords.of(mapped, e.offset() / 8, e.words()));
            return start.container(root, List.of(mapped));
          });
    }
  }

  /**
   * Opens a regular file, if it has parts or its root has this type, as content that is read on
   * demand. Any other is {@linkplain #load loaded}.
   */
  public static Container readOnDemandOrLoad(Path path, String type, Workspace workspace)
      throws IOException {
    if (!Files.isRegularFile(path)) {
      return load(path, workspace);
    }
    FileChannel file = FileChannel.open(path);
    boolean[] isKept = {false};
    try {
      return ContainerReader.read(
          path.toString(),
          file,
          (start, rest, position) -> {
            if (start.isOneChunk() || (position == 0 && !start.type().equals(type))) {
              return start.readRest(rest, true, workspace);
            }
            ChunkReader chunks = new ChunkReader(file, position, start);
            isKept[0] = true;
            return start.container(
                start.directory.toTree(e -> chunks.content(e.offset() / 8, e.words())), List.of());
          });
    } catch (IOException e) {
      isKept[0] = false;
      throw e;
    } finally {
      if (!isKept[0]) {
        file.close();
      }
    }
  }

  /** Copies a whole file into the workspace, verified. */
  public static Container load(Path path, Workspace workspace) throws IOException {
    if (Files.isDirectory(path)) {
      throw new InvalidFileException(path.toString(), "this is a folder, not a Bitsieve file");
    }
    try (FileChannel file = FileChannel.open(path)) {
      return Files.isRegularFile(path)
          ? ContainerReader.read(path.toString(), file, ContainerReader.loader(true, workspace))
          : readToEnd(path.toString(), Channels.newInputStream(file), -1, workspace);
    }
  }

  /** Copies exactly one file's bytes from a stream into the workspace, verified. */
  public static Container read(String source, InputStream in, Workspace workspace)
      throws IOException {
    return ContainerReader.read(source, in, -1, workspace);
  }

  /** Copies an array that is exactly one file into the workspace, verified. */
  public static Container read(String source, byte[] bytes, Workspace workspace)
      throws IOException {
    return readToEnd(source, new ByteArrayInputStream(bytes), bytes.length, workspace);
  }

  private static Container readToEnd(
      String source, InputStream in, long length, Workspace workspace) throws IOException {
    Container file = ContainerReader.read(source, in, length, workspace);
    ContainerReader.checkEnd(source, in.read(), file.parts.end() > 0);
    return file;
  }

  /** Tells whether a stream begins as a Bitsieve file does. */
  public static boolean isContainer(InputStream in) throws IOException {
    byte[] start = in.readNBytes(Long.BYTES);
    return start.length == Long.BYTES && Header.hasMagic(start);
  }

  public Container withRoot(Section other) {
    return new Container(source, hasher, other, List.of(), Parts.NONE);
  }

  public String type() {
    return root.type();
  }

  /** Checks every byte that has not been checked yet. */
  public Container verify() throws InvalidFileException {
    for (SavedFile file : mapped) {
      file.verifyAll();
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
}
