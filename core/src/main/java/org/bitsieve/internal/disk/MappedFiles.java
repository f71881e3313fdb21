package org.bitsieve.internal.disk;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Maps files, and keeps their number within what a process can bear. A mapping ends when it is
 * garbage, but it puts no pressure on the heap, so this class asks for the collections it needs.
 */
public final class MappedFiles {
  /** Linux allows a process 65,530 mappings, and the JVM dies if it is refused one of its own. */
  public static final int MAX_MAPPINGS = 55_000;

  /** A buffer stops at 2 GiB, so a file is mapped in segments that start this far apart. */
  public static final int SEGMENT_BYTES = 1 << 30;

  /** Each segment runs on into the next, so that any run of this length lies in one. */
  public static final int OVERLAP_BYTES = 1 << 29;

  /** So many versions of one file are taken as a sign that the old ones are garbage. */
  private static final int VERSIONS_PER_COLLECTION = 4;

  /** The name of every scratch file. */
  private static final String SCRATCH = "a temporary file";

  /** One way to map a part of a file. */
  public interface Mapper {
    ByteBuffer map(FileChannel file, MapMode mode, long from, long bytes) throws IOException;
  }

  /** Makes mappings that last until they are garbage. */
  public static final Mapper UNTIL_GARBAGE = FileChannel::map;

  private static final ReferenceQueue<ByteBuffer> ENDED = new ReferenceQueue<>();
  private static final Set<Entry> LIVE = new HashSet<>();

  /** The number of mappings of each version of each name. */
  private static final Map<String, Map<Object, Integer>> VERSIONS = new HashMap<>();

  /**
   * A table that changes on disk leaves scratch files, which may take a quarter more than it does.
   */
  private static final long MIN_SCRATCH_LIMIT = 256 << 20;

  private static long scratchBytes;
  private static long scratchLimit = MIN_SCRATCH_LIMIT;

  private static final class Entry extends WeakReference<ByteBuffer> {
    final String name;
    final Object version;
    final long scratchBytes;

    Entry(ByteBuffer buffer, String name, Object version) {
      super(buffer, ENDED);
      scratchBytes = name.equals(SCRATCH) ? Math.min(SEGMENT_BYTES, buffer.capacity()) : 0;
      this.name = name;
      this.version = version;
    }
  }

  private MappedFiles() {}

  public static int segmentOf(long word) {
    return (int) (word >>> 27);
  }

  public static int offsetOf(long word) {
    return ((int) word << 3) & (SEGMENT_BYTES - 1);
  }

  public static ByteBuffer[] map(Path path, FileChannel file, long start, long size, Mapper mapper)
      throws IOException {
    Object version = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    return map(
        file,
        MapMode.READ_ONLY,
        start,
        size,
        mapper,
        path.toString(),
        version == null ? path : version);
  }

  public static ByteBuffer[] map(ScratchFile file, MapMode mode) throws IOException {
    return map(file.channel(), mode, 0, file.channel().size(), UNTIL_GARBAGE, SCRATCH, "");
  }

  /**
   * Maps a file in segments, from a position on.
   *
   * @param version differs among the files that have had this name
   */
  private static synchronized ByteBuffer[] map(
      FileChannel file,
      MapMode mode,
      long start,
      long size,
      Mapper mapper,
      String name,
      Object version)
      throws IOException {
    ByteBuffer[] segments = new ByteBuffer[1 + segmentOf(size / Long.BYTES)];
    makeRoom(segments.length, name, version);
    for (int i = 0; i < segments.length; i++) {
      long from = (long) i * SEGMENT_BYTES;
      long bytes = Math.min(SEGMENT_BYTES + OVERLAP_BYTES, size - from);
      segments[i] = mapper.map(file, mode, start + from, bytes).order(LITTLE_ENDIAN);
      Entry entry = new Entry(segments[i], name, version);
      LIVE.add(entry);
      scratchBytes += entry.scratchBytes;
      VERSIONS.putIfAbsent(name, new HashMap<>());
      versions(name).put(version, versions(name).getOrDefault(version, 0) + 1);
    }
    return segments;
  }

  private static Map<Object, Integer> versions(String name) {
    return VERSIONS.getOrDefault(name, Map.of());
  }

  private static void makeRoom(int more, String name, Object version) throws IOException {
    for (Object ended; (ended = ENDED.poll()) != null; ) {
      forget((Entry) ended);
    }
    boolean oftenReplaced =
        !versions(name).containsKey(version)
            && (versions(name).size() + 1) % VERSIONS_PER_COLLECTION == 0;
    if (oftenReplaced || scratchBytes > scratchLimit || LIVE.size() + more > MAX_MAPPINGS) {
      System.gc();
      LIVE.stream().filter(entry -> entry.refersTo(null)).toList().forEach(MappedFiles::forget);
      scratchLimit = MIN_SCRATCH_LIMIT + scratchBytes + scratchBytes / 4;
    }
    if (LIVE.size() + more > MAX_MAPPINGS) {
      throw new IOException(
          String.format(
              Locale.ROOT,
              "cannot map %s: the limit of %,d mapped files is reached; load small filters, or keep fewer open",
              name,
              MAX_MAPPINGS));
    }
  }

  private static void forget(Entry entry) {
    if (LIVE.remove(entry)) {
      scratchBytes -= entry.scratchBytes;
      versions(entry.name).computeIfPresent(entry.version, (key, n) -> n == 1 ? null : n - 1);
      VERSIONS.remove(entry.name, Map.of());
    }
  }
}
