package org.bitsieve.server.keyspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.bitsieve.server.keyspace.FolderListing.SUFFIX;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import org.bitsieve.Bitsieve;
import org.bitsieve.filter.Filter;
import org.bitsieve.server.cache.LruMap;
import org.bitsieve.server.resp.Name;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.spi.Disk;
import org.bitsieve.spi.FileVersion;
import org.bitsieve.store.InvalidFileException;
import org.jspecify.annotations.Nullable;

/**
 * The files {@code NAME.sieve} of the served folder, mapped. They are in database 0. Thread-safe.
 */
public final class ServedFiles {
  private static final int MAX_NAME_BYTES = 255 - SUFFIX.length();

  /**
   * The heap for open files. It also keeps their number far below the system's limit on mappings.
   */
  private static final long MAX_HELD_BYTES = 64 << 20;

  private static final int OPEN_FILE_BYTES = 4 << 10;

  /** A file of up to this size is read, not mapped. */
  private static final int SMALL_FILE_BYTES = 64 << 10;

  /** The two versions differ only for a sharded filter's folder. */
  private record Opened(Path path, FileVersion version, FileVersion content, Filter filter) {
    boolean hasChangedContent() {
      try {
        return !content.equals(FileVersion.ofContent(path));
      } catch (IOException e) {
        return true;
      }
    }

    long heldBytes() {
      return OPEN_FILE_BYTES + (content.bytes() <= SMALL_FILE_BYTES ? content.bytes() : 0);
    }
  }

  private final Path dir;
  private final FolderListing listing;

  /** Guarded by this, as the fields below are. */
  private final LruMap<Name, Opened> opened = new LruMap<>(MAX_HELD_BYTES, Opened::heldBytes);

  private Set<Name> lastListed = Set.of();
  private boolean hasReplaced;
  private boolean hasDropped;

  public ServedFiles(Path dir) {
    this.dir = dir;
    listing = new FolderListing(dir);
  }

  /** Tells, without asking the disk, whether the name had a file a moment ago. */
  public boolean wasListed(Name name) {
    return listing.last().contains(name);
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
      FileVersion version = FileVersion.of(path);
      Opened known = known(name);
      if (known == null || !known.version.equals(version)) {
        FileVersion content = FileVersion.ofContent(path);
        content.awaitNextTick();
        known = new Opened(path, version, content, Bitsieve.open(path));
        remember(name, known);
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

  private synchronized @Nullable Opened known(Name name) {
    return opened.get(name);
  }

  private synchronized void remember(Name name, Opened file) {
    hasReplaced |= opened.get(name) != null;
    hasDropped |= opened.put(name, file);
  }

  private boolean isMissing(Path path) {
    return Files.notExists(path, NOFOLLOW_LINKS) && Files.isDirectory(dir);
  }

  /** Returns a path only for a plain file name, so that no name can lead out of the folder. */
  private @Nullable Path pathOf(Name name) {
    String text = name.toString();
    if (name.database() != 0
        || name.bytes().length > MAX_NAME_BYTES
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

  /** Returns the names of a database's files. The set must not be changed. */
  public NavigableSet<Name> list(int database) {
    try {
      return database == 0 ? listing.current() : Collections.emptyNavigableSet();
    } catch (IOException e) {
      throw new RespException("ERR cannot list " + dir + ": " + Disk.reason(e));
    }
  }

  /** Notices new files, and lets go of those that were deleted or replaced. */
  public void refresh() {
    // Asking for each shard would cost a lookup too much, and a rename changes the folder itself.
    openFolders().stream().filter(Opened::hasChangedContent).forEach(this::forget);
    try {
      if (keepOnly(list(0))) {
        // Only a collection unmaps a file and so frees its disk space, and lookups cause none.
        System.gc();
      }
    } catch (RespException unreadable) {
      // Lookups report it.
    }
  }

  private synchronized List<Opened> openFolders() {
    return opened.values().stream().filter(file -> file.version.isFolder()).toList();
  }

  @SuppressWarnings("ReferenceEquality") // Comparing filters would read them.
  private synchronized void forget(Opened file) {
    hasReplaced |= opened.removeIf((name, other) -> other == file);
  }

  /** Tells whether a file that may still be mapped is gone. */
  @SuppressWarnings("ReferenceEquality") // A listing that has not been read again is the same set.
  private synchronized boolean keepOnly(Set<Name> listed) {
    boolean gone = hasReplaced;
    if (listed != lastListed) {
      gone |= opened.removeIf((name, file) -> !listed.contains(name));
      gone |= hasDropped && !listed.containsAll(lastListed);
      lastListed = listed;
    }
    hasReplaced = false;
    hasDropped &= !gone;
    return gone;
  }
}
