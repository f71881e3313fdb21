package org.bitsieve.input;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.stream.BulkInputStream;
import org.jspecify.annotations.Nullable;

/** A file, a folder of Parquet files, a named pipe or an open stream to read keys from. */
public final class Source {
  private final String name;
  private final @Nullable Path path;
  private final @Nullable InputStream stream;

  /** The files of a folder that are read, or null for all. */
  private final @Nullable List<Path> only;

  private Source(
      String name, @Nullable Path path, @Nullable InputStream stream, @Nullable List<Path> only) {
    this.only = only;
    this.name = name;
    this.path = path;
    this.stream = stream;
  }

  /** Returns the source at this path, which is opened only when it is read. */
  public static Source of(Path path) {
    return new Source(path.toString(), path, null, null);
  }

  /** Returns a source that reads an open stream, such as standard input, and leaves it open. */
  public static Source of(String name, InputStream stream) {
    return new Source(name, null, stream, null);
  }

  /**
   * Returns the files of a table in a folder, without opening any.
   *
   * @hidden
   */
  public static List<Path> filesIn(Path folder) throws InputException {
    return PartFiles.list(folder);
  }

  /**
   * Returns a source of some of those files.
   *
   * @hidden
   */
  public static Source ofFiles(Path folder, List<Path> files) {
    return new Source(folder.toString(), folder, null, files);
  }

  List<Path> files(Path folder) throws InputException {
    return only == null ? PartFiles.in(folder) : PartFiles.checked(folder, only);
  }

  /** Returns this source's name, for messages. */
  public String name() {
    return name;
  }

  @Nullable Path path() {
    return path;
  }

  /** Returns the size in bytes of a regular file, as stored; empty for anything else. */
  public OptionalLong size() {
    try {
      return path != null && Files.isRegularFile(path)
          ? OptionalLong.of(Files.size(path))
          : OptionalLong.empty();
    } catch (IOException e) {
      return OptionalLong.empty();
    }
  }

  /**
   * Throws if the file is missing, or is a folder that is not a Parquet table. It does not open the
   * file, because a named pipe would then lose its writer.
   */
  public void checkExists() throws InputException {
    if (path == null) {
      return;
    }
    try {
      path.getFileSystem().provider().checkAccess(path);
    } catch (IOException e) {
      throw unreadable(e);
    }
    if (Files.isDirectory(path)) {
      files(path);
    }
  }

  /** Opens the source as a stream that adds the bytes it reads to {@code bytesRead}. */
  InputStream open(AtomicLong bytesRead) throws InputException {
    try {
      return counted(
          path != null ? Files.newInputStream(path) : Objects.requireNonNull(stream), bytesRead);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private InputException unreadable(IOException cause) {
    String problem =
        cause instanceof NoSuchFileException
            ? "no such file; check the path"
            : cause instanceof AccessDeniedException
                ? "permission denied; check who may read the file"
                : "cannot be read: " + cause.getMessage();
    return new InputException(name, problem).causedBy(cause);
  }

  /** Never passes on {@code available()}, which on Java 17 throws for a pipe opened by path. */
  private InputStream counted(InputStream in, AtomicLong bytesRead) {
    return new BulkInputStream() {
      @Override
      public int read(byte[] buffer, int offset, int length) throws BadInput {
        try {
          int count = in.read(buffer, offset, length);
          bytesRead.addAndGet(Math.max(count, 0));
          return count;
        } catch (IOException e) {
          throw new BadInput("cannot be read: " + e.getMessage(), e);
        }
      }

      @Override
      public void close() throws IOException {
        if (path != null) {
          in.close();
        }
      }
    };
  }
}
