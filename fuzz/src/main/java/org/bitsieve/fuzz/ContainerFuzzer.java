package org.bitsieve.fuzz;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;
import org.bitsieve.Bitsieve;
import org.bitsieve.bitmap.Bitmap;
import org.bitsieve.bitmap.CompressedBitmap;
import org.bitsieve.bitmap.DenseBitmap;
import org.bitsieve.composite.ExpiringFilter;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.filter.RemovableFilter;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.InvalidKeyException;
import org.bitsieve.spi.Filters;
import org.bitsieve.spi.LakeIndex;
import org.bitsieve.spi.StateFile;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.InvalidFileException;
import org.bitsieve.store.Workspace;

/** Reads a Bitsieve file of any content, and then uses the filter in every way that it offers. */
public final class ContainerFuzzer {
  private static final int HEADER_BYTES = 48;
  private static final int VERSION = 8;
  private static final long[] KEYS = LongStream.range(-20, 280).toArray();

  private static final List<String> URLS =
      LongStream.range(490, 510).mapToObj(i -> "https://example.org/" + i).toList();

  private static final ByteSlices ADDRESSES =
      ByteSlices.of(List.of("203.0.113.9", "2001:db8::1", "a@b.example"));

  /** A file of a few kilobytes has no need of a larger table, unless it is growing. */
  private static final long MAX_TABLE_BYTES = 16 << 20;

  private static final class TooLarge extends RuntimeException {}

  private static final Workspace WORKSPACE =
      Filters.meteredWorkspace(
          Workspace.defaults().tempDir(),
          bytes -> {
            if (bytes > MAX_TABLE_BYTES) {
              throw new TooLarge();
            }
          });

  private static final Path MAPPED =
      WORKSPACE.tempDir().resolve("bitsieve-fuzz-" + ProcessHandle.current().pid());

  static {
    MAPPED.toFile().deleteOnExit();
  }

  private ContainerFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) throws IOException {
    if (data.length < HEADER_BYTES + Integer.BYTES) {
      return;
    }
    byte[] file = data[VERSION] == 2 ? sealedParts(data) : sealed(data);
    use(() -> Bitsieve.readFrom(new ByteArrayInputStream(file), WORKSPACE));
    // With no memory, even a small file is mapped.
    use(() -> Bitsieve.open(Files.write(MAPPED, file), WORKSPACE.withMemory(0)));
    useAsLake();
  }

  private static void useAsLake() throws IOException {
    try {
      LakeIndex lake = LakeIndex.open(MAPPED);
      lake.find(ADDRESSES, new BitSet());
      try (LakeIndex.Builder again =
          new LakeIndex.Builder(lake.hasher(), lake.files(), WORKSPACE)) {
        again.writeTo(OutputStream.nullOutputStream(), "", lake);
      }
    } catch (InvalidFileException
        | InvalidKeyException
        | FilterUnavailableException
        | TooLarge allowed) {
      // As for a filter.
    }
  }

  private interface Opener {
    Filter open() throws IOException;
  }

  private static void use(Opener opener) throws IOException {
    Filter filter;
    try {
      filter = opener.open();
    } catch (InvalidFileException refused) {
      return;
    }
    try {
      use(filter);
    } catch (FilterUnavailableException | FilterFullException | TooLarge allowed) {
      // A file may be malformed in a part that is read late, or be full, or grow by much.
    }
  }

  /** Mends the checksums, at which nearly every mutation would otherwise stop. */
  private static byte[] sealed(byte[] data) {
    int body = (data.length - Integer.BYTES) & -Long.BYTES;
    ByteBuffer file =
        ByteBuffer.wrap(Arrays.copyOf(data, body + Integer.BYTES)).order(LITTLE_ENDIAN);
    int directory = Math.max(0, Math.min(file.getInt(32), body - HEADER_BYTES));
    file.putLong(24, body).putInt(36, checksum(file.slice(HEADER_BYTES, directory)));
    file.putInt(44, checksum(file.slice(0, 44))).putInt(body, checksum(file.slice(0, body)));
    return file.array();
  }

  /** The same for a file of parts. Each keeps the length that its header gives. */
  private static byte[] sealedParts(byte[] data) {
    ByteBuffer file = ByteBuffer.wrap(data.clone()).order(LITTLE_ENDIAN);
    for (int start = 64; start + HEADER_BYTES <= data.length; ) {
      long body = file.getLong(start + 24) & -Long.BYTES;
      if (body < HEADER_BYTES || body > data.length - start - Integer.BYTES) {
        break;
      }
      int end = start + (int) body + Integer.BYTES;
      file.put(start, sealed(Arrays.copyOfRange(data, start, end)));
      start = (end + 64) & -64;
    }
    return file.putInt(44, checksum(file.slice(0, 44))).array();
  }

  private static int checksum(ByteBuffer bytes) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes);
    return (int) checksum.getValue();
  }

  private static void use(Filter filter) throws IOException {
    boolean[] answers = new boolean[KEYS.length];
    if (filter.hasher().type() != null) {
      try {
        filter.mightContain(ADDRESSES, answers);
      } catch (InvalidKeyException ofAnotherType) {
        // Those before it were looked up.
      }
      filter.writeTo(OutputStream.nullOutputStream());
      return;
    }
    filter.mightContain(KEYS, answers);
    for (int i = 0; i < KEYS.length; i += 7) {
      check(
          filter.mightContain(KEYS[i]) == answers[i] || filter instanceof ExpiringFilter,
          "a batch and a single lookup differ");
    }
    filter.health();
    if (filter instanceof ExactIndex index) {
      index.keys().forEachRemaining(key -> {});
      index.mightContain(URLS, answers);
      StateFile.runsOf(index);
      index.without(URLS).with(URLS).writeTo(OutputStream.nullOutputStream());
    }
    if (filter instanceof Bitmap set) {
      CompressedBitmap.create(WORKSPACE).or(set);
    }
    if (filter instanceof MutableFilter mutable && !(filter instanceof DenseBitmap)) {
      mutable.add(KEYS, answers);
      mutable.mightContain(KEYS, answers);
      for (boolean answer : answers) {
        check(answer || filter instanceof ExpiringFilter, "an added key is absent");
      }
      if (filter instanceof RemovableFilter removable) {
        removable.remove(KEYS, answers);
      }
    }
    filter.writeTo(OutputStream.nullOutputStream());
  }

  private static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new AssertionError(otherwise);
    }
  }
}
