package org.bitsieve.spi;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bitsieve.internal.container.Container;
import org.bitsieve.internal.container.ContainerWriter;
import org.bitsieve.internal.container.Content;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.container.WordsOutput;
import org.bitsieve.internal.disk.HashSpool;
import org.bitsieve.internal.disk.Run;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.key.Probes;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * Tells which of many files may hold a key. All their keys are in one table, in the order of their
 * hashes, so a lookup reads one place however many files there are.
 */
public final class LakeIndex {
  private static final String TYPE = "lake";
  private static final int HASH_BITS = 40;
  private static final int FILE_BITS = Long.SIZE - HASH_BITS;
  private static final long FILE_MASK = (1L << FILE_BITS) - 1;
  private static final int BUCKET_ENTRIES = 64;

  /** A file's path within its folder, and its {@link FileVersion#stamp} before it was read. */
  public record File(String name, long stamp) {}

  private final KeyHasher hasher;
  private final String about;
  private final List<File> files = new ArrayList<>();
  private final Geometry geometry;
  private final long count;
  private final Words entries;
  private final Words ends;

  /**
   * An entry has the bits of a hash that its bucket does not give, and then the number of a file.
   */
  private record Geometry(int bucketBits, int fileBits) {
    int width() {
      return HASH_BITS - bucketBits + fileBits;
    }

    long bucketOf(long hash) {
      return hash >>> 1 >>> (Long.SIZE - 1 - bucketBits);
    }

    long pack(long full) {
      return (full << bucketBits >>> (FILE_BITS + bucketBits)) << fileBits | (full & FILE_MASK);
    }

    long unpack(long bucket, long bits) {
      long entry = bits & -1L >>> (Long.SIZE - width());
      return (bucket << (HASH_BITS - bucketBits) | entry >>> fileBits) << FILE_BITS
          | (entry & ~(-1L << fileBits));
    }
  }

  private LakeIndex(KeyHasher hasher, Section root) {
    this.hasher = hasher;
    root.expect(TYPE, 3);
    geometry =
        new Geometry((int) root.param(1, 0, Integer.SIZE), (int) root.param(2, 0, FILE_BITS));
    entries = root.words();
    count = root.param(0, 0, (entries.length() - 1) * Long.SIZE / geometry.width());
    ends = root.child(0).expect("ends", 0).words();
    root.check(ends.length() == 1L << geometry.bucketBits, "number of buckets");
    Content list = root.child(1).expect("files", 0).content();
    root.check(list.length() < Integer.MAX_VALUE / Long.BYTES, "list of files");
    try {
      ByteBuffer bytes = ByteBuffer.allocate((int) list.length() * Long.BYTES).order(LITTLE_ENDIAN);
      list.stream(0, bytes);
      DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes.array()));
      about = in.readUTF();
      for (int left = in.readInt(); left > 0; left--) {
        files.add(new File(in.readUTF(), in.readLong()));
      }
    } catch (IOException e) {
      throw new IllegalArgumentException("its list of files cannot be read", e);
    }
  }

  public static LakeIndex open(Path path) throws IOException {
    Container file = Container.map(path, Workspace.defaults());
    return file.decode(root -> new LakeIndex(file.hasher(), root));
  }

  public KeyHasher hasher() {
    return hasher;
  }

  /** Returns what its builder was told of where the keys came from. */
  public String about() {
    return about;
  }

  public List<File> files() {
    return files;
  }

  /** Adds the numbers of the files that may hold any of these keys to a set. */
  public void find(ByteSlices keys, BitSet found) {
    if (hasher.type() == null) {
      for (int i = 0; i < keys.size(); i++) {
        find(hasher.hash(keys.data(), keys.offset(i), keys.length(i)), found);
      }
    } else {
      Probes.forEach(
          hasher,
          keys,
          true,
          probes ->
              Arrays.stream(probes.hashes, 0, probes.size).forEach(hash -> find(hash, found)));
    }
  }

  private void find(long hash, BitSet found) {
    long bucket = geometry.bucketOf(hash);
    long low = end(bucket - 1);
    long end = end(bucket);
    // A key that many files hold makes its bucket long.
    for (long high = end; low < high; ) {
      long middle = (low + high) >>> 1;
      if (entry(bucket, middle) >>> FILE_BITS < hash >>> FILE_BITS) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    for (; low < end && (entry(bucket, low) ^ hash) >>> FILE_BITS == 0; low++) {
      found.set((int) (entry(bucket, low) & FILE_MASK));
    }
  }

  private long end(long bucket) {
    long end = bucket < 0 ? 0 : ends.get(bucket);
    if (end < 0 || end > count) {
      throw new FilterUnavailableException(
          "the lake's index is malformed; delete it, and build it again", null);
    }
    return end;
  }

  private long entry(long bucket, long index) {
    return geometry.unpack(bucket, entries.bits(index * geometry.width()));
  }

  /**
   * Makes an index of some files: with what an older index has of them, and the keys of the others.
   */
  public static final class Builder implements Closeable {
    private final KeyHasher hasher;
    private final List<File> files;
    private final Workspace workspace;
    private final HashSpool added;

    public Builder(KeyHasher hasher, List<File> files, Workspace workspace) {
      if (files.size() > FILE_MASK) {
        throw new IllegalArgumentException("an index holds at most 16 million files");
      }
      this.hasher = hasher;
      this.files = files;
      this.workspace = workspace;
      added = new HashSpool(workspace, 0);
    }

    /** Takes keys of the file with this number. Thread-safe. */
    public void add(int file, ByteSlices keys) throws IOException {
      ByteSlices each = hasher.separate(keys);
      long[] full = new long[each.size()];
      hasher.hash(each, 0, full.length, full);
      Arrays.setAll(full, i -> (full[i] & ~FILE_MASK) | file);
      added.add(full, full.length);
    }

    /**
     * The older index has the same options. Its entries for files that are as they were are kept.
     */
    public void writeTo(OutputStream out, String about, @Nullable LakeIndex older)
        throws IOException {
      long most = added.size() + (older == null ? 0 : older.count);
      int bucketBits = Math.min(Integer.SIZE, bitsOf(most / BUCKET_ENTRIES / 2));
      try (Table table = new Table(new Geometry(bucketBits, bitsOf(files.size())), workspace);
          WordsOutput list = new WordsOutput(workspace)) {
        table.fresh = added.sortDistinct();
        if (older != null) {
          hasher.notes().addDepthsOf(older.hasher.notes());
          copy(older, table);
        }
        DataOutputStream names = new DataOutputStream(list);
        names.writeUTF(about);
        names.writeInt(files.size());
        for (File file : files) {
          names.writeUTF(file.name);
          names.writeLong(file.stamp);
        }
        ContainerWriter.write(hasher, table.finish(Section.of("files", list.finish())), out);
      }
    }

    private static int bitsOf(long number) {
      return Long.SIZE - Long.numberOfLeadingZeros(number);
    }

    private void copy(LakeIndex older, Table table) throws IOException {
      Map<File, Integer> numbers = new HashMap<>();
      files.forEach(file -> numbers.put(file, numbers.size()));
      int[] renumbered =
          older.files.stream().mapToInt(file -> numbers.getOrDefault(file, -1)).toArray();
      for (long bucket = 0, next = 0; bucket < older.ends.length(); bucket++) {
        for (long end = older.end(bucket); next < end; next++) {
          long full = older.entry(bucket, next);
          int file =
              (full & FILE_MASK) < renumbered.length ? renumbered[(int) (full & FILE_MASK)] : -1;
          if (file >= 0) {
            table.addFreshUpTo(full);
            table.add((full & ~FILE_MASK) | file);
          }
        }
      }
    }

    @Override
    public void close() throws IOException {
      added.close();
    }
  }

  /** Writes entries in the order of their hashes, with the fresh ones among them. */
  private static final class Table implements Closeable {
    private final Geometry geometry;
    private final WordsOutput entries;
    private final WordsOutput ends;
    private final long[] waiting = new long[1 << 12];
    @Nullable Run fresh;
    private int taken;
    private int read;
    private long count;
    private long word;

    Table(Geometry geometry, Workspace workspace) {
      this.geometry = geometry;
      entries = new WordsOutput(workspace);
      ends = new WordsOutput(workspace);
    }

    void addFreshUpTo(long limit) throws IOException {
      while (fresh != null) {
        if (taken == read) {
          taken = 0;
          read = fresh.readLongs(waiting);
          fresh = read > 0 ? fresh : null;
        } else if (Long.compareUnsigned(waiting[taken], limit) <= 0) {
          add(waiting[taken++]);
        } else {
          return;
        }
      }
    }

    void add(long full) throws IOException {
      endBuckets(geometry.bucketOf(full));
      int used = (int) (count++ * geometry.width()) & (Long.SIZE - 1);
      long entry = geometry.pack(full);
      word |= entry << used;
      if (used + geometry.width() >= Long.SIZE) {
        entries.writeLong(word);
        word = entry >>> 1 >>> (Long.SIZE - 1 - used);
      }
    }

    private void endBuckets(long upTo) throws IOException {
      while (ends.size() < upTo * Long.BYTES) {
        ends.writeLong(count);
      }
    }

    Section finish(Section files) throws IOException {
      addFreshUpTo(-1);
      endBuckets(1L << geometry.bucketBits);
      entries.writeLong(word);
      entries.writeLong(0);
      List<Long> params = List.of(count, (long) geometry.bucketBits, (long) geometry.fileBits);
      return new Section(
          TYPE, params, entries.finish(), List.of(Section.of("ends", ends.finish()), files));
    }

    @Override
    public void close() throws IOException {
      try (ends) {
        entries.close();
      }
    }
  }
}
