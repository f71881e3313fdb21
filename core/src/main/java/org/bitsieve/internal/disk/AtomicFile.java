package org.bitsieve.internal.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a file, or appends to it, all at once or not at all, holding the file's write lock from
 * {@link #begin} to {@link #close}. A link is followed; access is kept as {@link FileAccess} says.
 * A device or a pipe cannot be replaced, so it is written to.
 */
public final class AtomicFile implements Closeable {
  /*
   * Only the holder of the lock writes the temporary file, so its name can be fixed: what a killed
   * process leaves is cleared by the next writer.
   */
  private static final int MAX_LINKS = 40;
  private static final int MAX_NAME_BYTES = 200;
  private static final Set<AtomicFile> OPEN = new HashSet<>();
  private static boolean exiting;
  private static volatile Consumer<Path> waiting = path -> {};

  private final Path name;
  private final Path target;
  private final @Nullable FileWriteLock lock;
  private @Nullable FileChannel channel;
  private boolean closed;

  /** What the system told of the file when the lock was taken. */
  private final Map<String, Object> found;

  private @Nullable Append append;

  /**
   * An append that is not committed: the file's length without it, and the start that commits it.
   */
  private record Append(long length, ByteBuffer head) {}

  private AtomicFile(Path name, Path target, @Nullable FileWriteLock lock) {
    this.name = name;
    this.target = target;
    this.lock = lock;
    found = describe(target);
  }

  private static Map<String, Object> describe(Path file) {
    try {
      return Files.readAttributes(
          file, (isPosix(file) ? "unix:nlink,ctime," : "") + "fileKey,size,lastModifiedTime");
    } catch (IOException | UnsupportedOperationException missingOrUnknown) {
      return Map.of();
    }
  }

  /** Sets a listener that is called when a file's lock takes more than two seconds to get. */
  public static void onLongWait(Consumer<Path> listener) {
    waiting = listener;
  }

  /** Waits for the file's write lock, and starts a change. */
  public static AtomicFile begin(Path path) throws IOException {
    AtomicFile file;
    try {
      if (Files.isDirectory(path)) {
        throw new FileSystemException(path.toString(), null, "it is a folder");
      }
      if (Files.exists(path) && (!Files.isRegularFile(path) || isOpenDescriptor(path))) {
        return new AtomicFile(path, path, null);
      }
      Path target = resolve(path);
      file =
          new AtomicFile(
              path,
              target,
              FileWriteLock.await(beside(target, "lock"), () -> waiting.accept(path)));
    } catch (IOException e) {
      throw failure(path, e);
    }
    synchronized (OPEN) {
      if (!exiting) {
        OPEN.add(file);
        return file;
      }
    }
    file.close();
    throw failure(path, new IOException("the program is stopping"));
  }

  /** Gives up every change under way, and refuses new ones. For a program's shutdown hook. */
  public static void abandonAll() throws IOException {
    ArrayList<AtomicFile> open;
    synchronized (OPEN) {
      exiting = true;
      open = new ArrayList<>(OPEN);
    }
    for (AtomicFile file : open) {
      file.close();
    }
  }

  /** Tells whether two paths lead to one file, which need not exist yet. */
  public static boolean isSame(Path one, Path other) throws IOException {
    return resolve(one).equals(resolve(other));
  }

  public synchronized boolean isOpen() {
    return !closed;
  }

  private static Path resolve(Path path) throws IOException {
    if (Files.exists(path)) {
      return path.toRealPath();
    }
    Path absolute = path.toAbsolutePath();
    for (int links = 0; links < MAX_LINKS && Files.isSymbolicLink(absolute); links++) {
      absolute = absolute.resolveSibling(Files.readSymbolicLink(absolute));
    }
    return absolute.resolveSibling(".").toRealPath().resolve(absolute.getFileName());
  }

  private static Path beside(Path target, String suffix) {
    String name = String.valueOf(target.getFileName());
    if (name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
      CRC32C checksum = new CRC32C();
      checksum.update(name.getBytes(UTF_8));
      name = Long.toHexString(checksum.getValue());
    }
    return target.resolveSibling("." + name + ".bitsieve-" + suffix);
  }

  /**
   * Tells whether a path is like /dev/stdout, behind which the shell may be appending to a file.
   */
  public static boolean isOpenDescriptor(Path path) {
    return path.startsWith("/dev/fd")
        || path.startsWith("/dev/stdout")
        || path.startsWith("/dev/stderr");
  }

  /** Returns an unbuffered stream for the new content. Closing it does nothing. Call it once. */
  public synchronized OutputStream output() throws IOException {
    try {
      return streamTo(open());
    } catch (IOException e) {
      throw failure(name, e);
    }
  }

  /**
   * In place of {@link #output}, returns a stream that continues the file at this length. The
   * commit then writes the head over the file's first bytes.
   *
   * @return null if the file must be replaced instead: it is read-only, has a second name that may
   *     be a backup, or was changed by a program that took no lock
   */
  public synchronized @Nullable OutputStream append(long length, byte[] head) throws IOException {
    try {
      checkOpen();
      if (lock == null || !Files.isWritable(target) || !found.getOrDefault("nlink", 1).equals(1)) {
        return null;
      }
      FileChannel file = FileChannel.open(target, WRITE);
      if (found.isEmpty() || !found.equals(describe(target))) {
        file.close();
        return null;
      }
      channel = file;
      append = new Append(length, ByteBuffer.wrap(head));
      return streamTo(file.truncate(length).position(length));
    } catch (IOException e) {
      throw failure(name, e);
    }
  }

  private OutputStream streamTo(FileChannel file) {
    return new OutputStream() {
      @Override
      public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
          // The JDK stages a heap buffer in a native one of the same size, so writes are kept
          // small.
          for (int end = offset + length; offset < end; ) {
            offset += file.write(ByteBuffer.wrap(bytes, offset, Math.min(end - offset, 1 << 20)));
          }
        } catch (IOException e) {
          throw failure(name, e);
        }
      }
    };
  }

  private FileChannel open() throws IOException {
    checkOpen();
    if (lock == null) {
      channel = FileChannel.open(target, WRITE, APPEND);
      return channel;
    }
    Path temporary = beside(target, "new");
    Files.deleteIfExists(temporary);
    channel =
        isPosix(target) && Files.exists(target)
            ? FileAccess.createLike(target, temporary)
            : FileChannel.open(temporary, CREATE_NEW, WRITE);
    return channel;
  }

  /** Syncs the new content, and then makes it the file's, by a rename or by its head. */
  public void commit() throws IOException {
    if (lock == null || channel == null) {
      return;
    }
    try {
      channel.force(true);
      synchronized (this) {
        checkOpen();
        Append appended = append;
        if (appended != null) {
          append = null;
          while (appended.head.hasRemaining()) {
            channel.write(appended.head, appended.head.position());
          }
          channel.force(false);
          return;
        }
        channel.close();
        Files.move(beside(target, "new"), target, ATOMIC_MOVE);
      }
      syncFolder(target.resolveSibling("."));
    } catch (IOException e) {
      throw failure(name, e);
    }
  }

  /** Makes the names in a folder durable, where the system has a way to. */
  public static void syncFolder(Path folder) throws IOException {
    if (isPosix(folder)) {
      try (FileChannel channel = FileChannel.open(folder)) {
        channel.force(true);
      }
    }
  }

  private void checkOpen() throws IOException {
    if (closed) {
      throw new IOException("the program is stopping");
    }
  }

  private static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  private static IOException failure(Path path, IOException cause) {
    return new IOException(
        "cannot write " + path + ": " + IoErrors.reason(cause) + "; fix that or write elsewhere",
        cause);
  }

  /** Drops what was not committed, and releases the lock. */
  @Override
  public synchronized void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    try (lock) {
      try (FileChannel file = channel) {
        if (file != null && append != null && file.isOpen()) {
          file.truncate(append.length);
        }
      }
      if (lock != null) {
        Files.deleteIfExists(beside(target, "new"));
      }
    } finally {
      synchronized (OPEN) {
        OPEN.remove(this);
      }
    }
  }
}
