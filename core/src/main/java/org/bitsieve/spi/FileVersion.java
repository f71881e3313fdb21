package org.bitsieve.spi;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.store.InvalidFileException;

/**
 * Differs once a file or a folder has been changed or replaced. Take it before the file is read: if
 * the file changes meanwhile, it is then merely read again.
 *
 * @param changed when it was last changed, in milliseconds since 1970
 */
public record FileVersion(List<Object> marks, long bytes, long changed, boolean isFolder) {
  private static final String BASIC = "fileKey,lastModifiedTime,size,isDirectory,isOther";

  /** An inode is reused, and cp -p or a reproducible build can keep the time of modification. */
  private static final String UNIX = "unix:ctime," + BASIC;

  /** The clock that stamps files advances at least this often. */
  private static final long TICK_MILLIS = 20;

  /** Asks the disk once. A folder's version covers the names in it, and not their content. */
  public static FileVersion of(Path path) throws IOException {
    boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
    Map<String, Object> found = Files.readAttributes(path, unix ? UNIX : BASIC);
    if (Boolean.TRUE.equals(found.get("isOther"))) {
      throw new InvalidFileException(path.toString(), "this is not a regular file");
    }
    FileTime changed = (FileTime) requireNonNull(found.get(unix ? "ctime" : "lastModifiedTime"));
    return new FileVersion(
        List.of(found),
        (Long) requireNonNull(found.get("size")),
        changed.toMillis(),
        Boolean.TRUE.equals(found.get("isDirectory")));
  }

  /** As {@link #of}, but a sharded filter's folder has the version of its files. */
  public static FileVersion ofContent(Path path) throws IOException {
    FileVersion own = of(path);
    if (!own.isFolder) {
      return own;
    }
    List<Path> files;
    try (Stream<Path> listed = Files.list(path)) {
      files = listed.filter(file -> file.toString().endsWith(".sieve")).sorted().toList();
    }
    List<Object> marks = new ArrayList<>();
    long bytes = 0;
    long changed = 0;
    for (Path file : files) {
      FileVersion part = of(file);
      marks.add(part);
      bytes += part.bytes;
      changed = Math.max(changed, part.changed);
    }
    return new FileVersion(marks, bytes, changed, true);
  }

  /** Returns a number that can be stored, and that differs once a file has changed. */
  public long stamp() {
    Map<?, ?> found = (Map<?, ?>) marks.get(0);
    long stamp = bytes;
    // The number of a device may change with a restart, so the file's key is left out.
    for (String name : List.of("ctime", "lastModifiedTime")) {
      stamp =
          Mix.scramble(stamp)
              + (found.get(name) instanceof FileTime time ? time.to(TimeUnit.NANOSECONDS) : 0);
    }
    return stamp;
  }

  /**
   * Waits until a further change would give another version, as two in one tick of the clock do
   * not. Call it before the file is read.
   */
  public void awaitNextTick() {
    long left = changed + TICK_MILLIS - System.currentTimeMillis();
    // A time that is far ahead comes from another machine's clock.
    if (left > 0 && left <= 2 * TICK_MILLIS) {
      long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(left);
      while (deadline - System.nanoTime() > 0) {
        LockSupport.parkNanos(deadline - System.nanoTime());
      }
    }
  }
}
