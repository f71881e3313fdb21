package org.bitsieve.server.keyspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.bitsieve.server.resp.Name;
import org.bitsieve.spi.FileVersion;
import org.jspecify.annotations.Nullable;

/** The names of a folder's filter files. It reads the folder only if that may have changed. */
final class FolderListing {
  static final String SUFFIX = ".sieve";

  /** Two changes this close together can leave the folder with the same time. */
  private static final long TICK_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** A folder of more files is not read again at once, however often it changes. */
  private static final int FEW_FILES = 1000;

  private static final long REST_NANOS_PER_FILE = 10_000;

  private final Path dir;
  private volatile NavigableSet<Name> names = new TreeSet<>();
  private @Nullable FileVersion version;
  private long versionSeenAt;
  private long readAt;

  FolderListing(Path dir) {
    this.dir = dir;
  }

  /** Returns the names without asking the disk. */
  NavigableSet<Name> last() {
    return names;
  }

  synchronized NavigableSet<Name> current() throws IOException {
    if (names.size() > FEW_FILES
        && System.nanoTime() - readAt < names.size() * REST_NANOS_PER_FILE) {
      return names;
    }
    FileVersion present = FileVersion.of(dir);
    long now = System.nanoTime();
    boolean same = present.equals(version);
    if (!same || readAt - versionSeenAt < TICK_NANOS) {
      names = read();
      readAt = now;
      version = present;
      versionSeenAt = same ? versionSeenAt : now;
    }
    return names;
  }

  private NavigableSet<Name> read() throws IOException {
    NavigableSet<Name> found = new TreeSet<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(dir, "*" + SUFFIX)) {
      for (Path file : files) {
        String name = String.valueOf(file.getFileName());
        found.add(new Name(0, name.substring(0, name.length() - SUFFIX.length()).getBytes(UTF_8)));
      }
    } catch (DirectoryIteratorException e) {
      throw new IOException(e.getMessage(), e);
    }
    return found;
  }
}
