package org.bitsieve;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.bitsieve.bitmap.Bitmap;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.bloom.ClassicBloomFilter;
import org.bitsieve.bloom.CountingBloomFilter;
import org.bitsieve.composite.ExpiringFilter;
import org.bitsieve.composite.LayeredFilter;
import org.bitsieve.composite.ScalableBloomFilter;
import org.bitsieve.composite.ShardedFilter;
import org.bitsieve.composite.internal.Sharding;
import org.bitsieve.cuckoo.CuckooFilter;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.filter.Filter;
import org.bitsieve.fuse.FuseFilter;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.InvalidFileException;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.AtomicFile;
import org.bitsieve.store.internal.Container;

/**
 * Reads and changes the files of every kind of filter. What comes back is of its kind's own class,
 * so it can be cast to use that kind's abilities. A path may also be the folder of a {@link
 * ShardedFilter}.
 *
 * <p>A file that is damaged, cut short or of an unknown format gives an {@link
 * org.bitsieve.store.InvalidFileException}.
 */
public final class Bitsieve {
  /** What {@link #update} does to a filter. */
  public interface Change {
    /** Returns the filter to save: the one given, or one that takes its place. */
    Filter apply(Filter filter) throws IOException;
  }

  private Bitsieve() {}

  /**
   * Maps a file, at once whatever its size. Each part is verified when a lookup first needs it, and
   * damage found then is a {@link org.bitsieve.store.FilterUnavailableException}.
   *
   * <p>The mapping lasts until the filter is garbage. Meanwhile the file may be deleted or replaced
   * by a rename, as {@link Filter#save} does, but lookups fail if it is overwritten in place.
   */
  public static Filter open(Path path) throws IOException {
    return open(path, Workspace.defaults());
  }

  /** Maps a file; if the filter is changed, its private copy goes to the workspace. */
  public static Filter open(Path path, Workspace workspace) throws IOException {
    return read(path, file -> Container.map(file, workspace), workspace);
  }

  /** Reads and verifies a whole file. Lookups are then faster than through {@link #open}. */
  public static Filter load(Path path) throws IOException {
    return load(path, Workspace.defaults());
  }

  /** Reads and verifies a whole file into the workspace. */
  public static Filter load(Path path, Workspace workspace) throws IOException {
    // The shards of a folder share the budget.
    long[] room = {workspace.memory()};
    return read(
        path,
        file -> {
          Container loaded = Container.load(file, workspace.withMemory(room[0]));
          room[0] -= Files.size(file);
          return loaded;
        },
        workspace);
  }

  /** Reads exactly one filter, as {@link Filter#writeTo} wrote it, and leaves the stream open. */
  public static Filter readFrom(InputStream in) throws IOException {
    return readFrom(in, Workspace.defaults());
  }

  /** Reads exactly one filter into the workspace. */
  public static Filter readFrom(InputStream in, Workspace workspace) throws IOException {
    return restore(Container.read("stream", in, workspace), workspace);
  }

  /** Checks every byte of a file, and returns it as {@link #open} would. */
  public static Filter verify(Path path) throws IOException {
    return read(
        path, file -> Container.map(file, Workspace.defaults()).verify(), Workspace.defaults());
  }

  /**
   * Loads a file, changes the filter and saves it. Threads and processes that change one file take
   * turns, so none loses another's keys. If the change throws, the file stays as it was. The change
   * must not itself save to this file.
   *
   * @return the filter as it was saved
   */
  public static Filter update(Path path, Workspace workspace, Change change) throws IOException {
    if ((Files.exists(path) && !Files.isRegularFile(path)) || AtomicFile.isOpenDescriptor(path)) {
      throw new InvalidFileException(path.toString(), "only a regular file can be changed");
    }
    try (AtomicFile file = AtomicFile.begin(path)) {
      Filter filter = change.apply(load(path, workspace));
      filter.writeTo(file.output());
      file.commit();
      return filter;
    }
  }

  private static Filter read(Path path, ShardedFilter.Reader reader, Workspace workspace)
      throws IOException {
    return Files.isDirectory(path)
        ? ShardedFilter.restore(path, reader, workspace)
        : restore(reader.read(path), workspace);
  }

  private static Filter restore(Container file, Workspace workspace) throws IOException {
    if (file.type().equals(ShardedFilter.KIND)) {
      return file.decode(root -> ShardedFilter.restore(root, file.hasher(), workspace));
    }
    if (file.type().equals(Sharding.SHARD_TYPE) || file.type().equals(Sharding.MANIFEST_TYPE)) {
      throw new InvalidFileException(
          file.source(), "this is one part of a sharded filter; open its folder");
    }
    Kind kind = Kind.named(file.type()).orElseThrow(file::unknownKind);
    KeyHasher hasher = file.hasher();
    return file.decode(
        root ->
            switch (kind) {
              case BLOOM -> BloomFilter.restore(root, hasher, workspace);
              case SCALABLE -> ScalableBloomFilter.restore(root, hasher, workspace);
              case CLASSIC -> ClassicBloomFilter.restore(root, hasher, workspace);
              case COUNTING -> CountingBloomFilter.restore(root, hasher, workspace);
              case CUCKOO -> CuckooFilter.restore(root, hasher, workspace);
              case FUSE -> FuseFilter.restore(root, hasher);
              case LAYERED -> LayeredFilter.restore(root, hasher, workspace);
              case EXPIRING -> ExpiringFilter.restore(root, hasher, workspace);
              case BITMAP -> Bitmap.restore(root, workspace);
              case EXACT -> ExactIndex.restore(root, hasher, workspace);
            });
  }
}
