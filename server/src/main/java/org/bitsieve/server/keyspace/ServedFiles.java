package org.bitsieve.server.keyspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.bitsieve.Bitsieve;
import org.bitsieve.filter.Filter;
import org.bitsieve.server.resp.Name;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.spi.Disk;
import org.bitsieve.store.InvalidFileException;
import org.jspecify.annotations.Nullable;

/** The files {@code NAME.sieve} of the served folder, mapped. Thread-safe. */
public final class ServedFiles {
  private static final String SUFFIX = ".sieve";
  private static final int MAX_NAME_BYTES = 255 - SUFFIX.length();

  private record Version(@Nullable Object identity, FileTime modified, long size) {}

  private record Opened(Version version, Filter filter) {}

  private final Path dir;
  private final Map<Name, Opened> opened = new ConcurrentHashMap<>();
  private volatile Set<Name> listed = Set.of();
  private volatile boolean hasRetired;

  public ServedFiles(Path dir) {
    this.dir = dir;
  }

  /** Tells, without asking the disk, whether the name had a file a moment ago. */
  public boolean wasListed(Name name) {
    return listed.contains(name);
  }

  /**
   * Asks the disk. If that fails, the file counts as existing, so that its lookups give an error.
   */
  public boolean exists(Name name) {
    Path path = pathOf(name);
    return path != null && !isMissing(path);
  }

  /** Returns the filter that the name's file holds right now, or null if there is no file. */
  public @Nullable Filter open(Name name) {
    Path path = pathOf(name);
    if (path == null) {
      return null;
    }
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      if (file.isOther()) {
        throw new InvalidFileException(path.toString(), "only a regular file can be served");
      }
      // The version is read first: if the file changes meanwhile, it is merely opened again.
      Version version = new Version(file.fileKey(), file.lastModifiedTime(), file.size());
      Opened known = opened.get(name);
      if (known == null || !known.version.equals(version)) {
        known = new Opened(version, Bitsieve.open(path));
        if (opened.put(name, known) != null) {
          hasRetired = true;
        }
      }
      return known.filter;
    } catch (InvalidFileException e) {
      throw new RespException("ERR " + e.getMessage());
    } catch (IOException e) {
      if (isMissing(path)) {
        return null;
      }
      throw new RespException("ERR " + path + ": " + Disk.reason(e));
    }
  }

  private boolean isMissing(Path path) {
    return Files.notExists(path, NOFOLLOW_LINKS) && Files.isDirectory(dir);
  }

  /** Returns a path only for a plain file name, so that no name can lead out of the folder. */
  private @Nullable Path pathOf(Name name) {
    String text = name.toString();
    if (name.bytes().length > MAX_NAME_BYTES
        || !Arrays.equals(text.getBytes(UTF_8), name.bytes())) {
      return null;
    }
    try {
      Path file = dir.getFileSystem().getPath(text + SUFFIX);
      return String.valueOf(file.getFileName()).equals(text + SUFFIX) ? dir.resolve(file) : null;
    } catch (InvalidPathException e) {
      return null;
    }
  }

  /** Reads the folder. */
  public Set<Name> list() {
    Set<Name> names = new HashSet<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(dir, "*" + SUFFIX)) {
      for (Path file : files) {
        String name = String.valueOf(file.getFileName());
        names.add(new Name(name.substring(0, name.length() - SUFFIX.length()).getBytes(UTF_8)));
      }
    } catch (IOException | DirectoryIteratorException e) {
      throw new RespException("ERR cannot list " + dir + ": " + e.getMessage());
    }
    listed = names;
    return names;
  }

  /** Notices new files, and lets go of those that were deleted or replaced. */
  public void refresh() {
    try {
      if (opened.keySet().retainAll(list()) || hasRetired) {
        hasRetired = false;
        // Only a collection unmaps a file and so frees its disk space, and lookups cause none.
        System.gc();
      }
    } catch (RespException unreadable) {
      // Lookups report it.
    }
  }
}
