package org.bitsieve;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.filter.Filter;
import org.bitsieve.internal.base.Share;
import org.bitsieve.internal.bloom.Sharding;
import org.bitsieve.internal.container.Container;
import org.bitsieve.internal.disk.AtomicFile;
import org.bitsieve.internal.segments.HasSegments;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.InvalidFileException;
import org.bitsieve.store.Workspace;

/**
 * Opens, loads and updates filter files of every kind. Pass the type that you need, as in {@code
 * load(path, MutableFilter.class)}. A path may also be the folder of a sharded filter.
 *
 * <p>These methods throw {@link org.bitsieve.store.InvalidFileException} if a file is damaged, is
 * cut short, has an unknown format, or holds a filter of another type.
 */
public final class Bitsieve {
  /** The change that {@link #update} makes to a filter. */
  public interface Change {
    /** Returns the filter to save: the one given, or one that takes its place. */
    Filter apply(Filter filter) throws IOException;
  }

  private Bitsieve() {}

  /**
   * Maps a file into memory, which is fast at any size. Each part of the file is verified when a
   * lookup first reads it. If that part is damaged, the lookup throws {@link
   * org.bitsieve.store.FilterUnavailableException}. A file of up to 64 KiB is read, not mapped.
   *
   * <p>The file stays mapped until the filter is garbage-collected. You may delete it, or replace
   * it by a rename as {@link Filter#save} does. If you overwrite it in place, lookups fail. To
   * switch to the new file when it is replaced, use {@link #watch(Path)}.
   */
  public static Filter open(Path path) throws IOException {
    return open(path, Workspace.defaults());
  }

  /** Maps a file. The first change to the filter copies it into this workspace. */
  public static Filter open(Path path, Workspace workspace) throws IOException {
    return read(path, file -> Container.map(file, workspace), workspace);
  }

  /** Maps a filter that must be of this type. */
  public static <F extends Filter> F open(Path path, Class<F> type) throws IOException {
    return open(path, type, Workspace.defaults());
  }

  /** Maps a filter that must be of this type, with this workspace. */
  public static <F extends Filter> F open(Path path, Class<F> type, Workspace workspace)
      throws IOException {
    return as(type, open(path, workspace), path.toString());
  }

  /** Reads and verifies a whole file. Lookups are then faster than through {@link #open}. */
  public static Filter load(Path path) throws IOException {
    return load(path, Workspace.defaults());
  }

  /** Reads and verifies a whole file into the workspace. */
  public static Filter load(Path path, Workspace workspace) throws IOException {
    // The shards of a folder share the budget.
    long[] used = {0};
    return read(
        path,
        file -> {
          Container loaded = Container.load(file, workspace.without(used[0]));
          used[0] += Files.size(file);
          return loaded;
        },
        workspace);
  }

  /** Loads a filter that must be of this type. */
  public static <F extends Filter> F load(Path path, Class<F> type) throws IOException {
    return load(path, type, Workspace.defaults());
  }

  /** Loads a filter that must be of this type, with this workspace. */
  public static <F extends Filter> F load(Path path, Class<F> type, Workspace workspace)
      throws IOException {
    return as(type, load(path, workspace), path.toString());
  }

  /** Reads exactly one filter, as {@link Filter#writeTo} wrote it, and leaves the stream open. */
  public static Filter readFrom(InputStream in) throws IOException {
    return readFrom(in, Workspace.defaults());
  }

  /** Reads exactly one filter into the workspace. */
  public static Filter readFrom(InputStream in, Workspace workspace) throws IOException {
    return restore(Container.read("stream", in, workspace), workspace);
  }

  /** Reads a filter that must be of this type. */
  public static <F extends Filter> F readFrom(InputStream in, Class<F> type) throws IOException {
    return readFrom(in, type, Workspace.defaults());
  }

  /** Reads a filter that must be of this type, with this workspace. */
  public static <F extends Filter> F readFrom(InputStream in, Class<F> type, Workspace workspace)
      throws IOException {
    return as(type, readFrom(in, workspace), "stream");
  }

  /**
   * Reads a filter from the result of {@link Filter#toByteArray}.
   *
   * @throws InvalidFileException if the bytes are not exactly one filter
   */
  public static Filter fromBytes(byte[] bytes) throws IOException {
    return fromBytes(bytes, Filter.class);
  }

  /** Reads bytes that must hold a filter of this type. */
  public static <F extends Filter> F fromBytes(byte[] bytes, Class<F> type) throws IOException {
    Workspace workspace = Workspace.defaults();
    return as(type, restore(Container.read("array", bytes, workspace), workspace), "array");
  }

  /**
   * Returns a filter that switches to the new file whenever this one is replaced. It checks once
   * per second. If the file is not there yet, lookups throw {@link
   * org.bitsieve.store.FilterUnavailableException} until it is.
   */
  public static WatchedFilter watch(Path path) throws IOException {
    return watch(path, Duration.ofSeconds(1), Workspace.defaults());
  }

  /**
   * Watches a file as {@link #watch(Path)} does, and checks it once per period.
   *
   * @throws IOException if the file exists and does not hold a valid filter
   */
  public static WatchedFilter watch(Path path, Duration period, Workspace workspace)
      throws IOException {
    return WatchedFilter.start(
        path,
        period,
        (bytes, scope) ->
            bytes <= Share.WATCHED_FILE.of(workspace.memory())
                ? load(path, workspace)
                : read(path, file -> Container.map(file, workspace, scope).verify(), workspace));
  }

  /** Checks every byte of a file, and returns it as {@link #open} would. */
  public static Filter verify(Path path) throws IOException {
    return read(
        path, file -> Container.map(file, Workspace.defaults()).verify(), Workspace.defaults());
  }

  /**
   * Loads a file, changes the filter and saves it. Threads and processes that update one file take
   * a lock, so none loses another's keys. If the change throws, the file stays as it was. The
   * change itself must not save to this file. An exact index is not loaded, but opened by {@link
   * ExactIndex#read}, and its change is usually appended to the file.
   *
   * @return the filter as it was saved
   */
  public static Filter update(Path path, Workspace workspace, Change change) throws IOException {
    if ((Files.exists(path) && !Files.isRegularFile(path)) || AtomicFile.isOpenDescriptor(path)) {
      throw new InvalidFileException(path.toString(), "only a regular file can be changed");
    }
    try (AtomicFile file = AtomicFile.begin(path)) {
      Container stored = Container.readOnDemandOrLoad(path, Kind.EXACT.toString(), workspace);
      Filter filter = change.apply(restore(stored, workspace));
      if (filter instanceof ExactIndex index) {
        HasSegments.of(index).update(stored.parts(), file);
      } else {
        filter.writeTo(file.output());
      }
      file.commit();
      return filter;
    }
  }

  private static Filter read(Path path, Container.Reader reader, Workspace workspace)
      throws IOException {
    return restore(
        Files.isDirectory(path) ? Sharding.readFolder(path, reader) : reader.read(path), workspace);
  }

  private static Filter restore(Container file, Workspace workspace) throws IOException {
    if (file.type().equals(Sharding.SHARD_TYPE) || file.type().equals(Sharding.MANIFEST_TYPE)) {
      throw new InvalidFileException(
          file.source(), "this is one part of a sharded filter; open its folder");
    }
    if (file.type().equals("lake")) {
      throw new InvalidFileException(
          file.source(), "this is the index of a folder; give that folder to locate");
    }
    Kind kind = Kind.named(file.type()).orElseThrow(file::unknownKind);
    KeyHasher hasher = file.hasher();
    return file.decode(root -> kind.definition().reader().read(root, hasher, workspace));
  }

  private static <F extends Filter> F as(Class<F> type, Filter filter, String source)
      throws InvalidFileException {
    if (!type.isInstance(filter)) {
      throw new InvalidFileException(
          source,
          "its filter is of kind "
              + filter.kind()
              + ", which is not of type "
              + type.getSimpleName());
    }
    return type.cast(filter);
  }
}
