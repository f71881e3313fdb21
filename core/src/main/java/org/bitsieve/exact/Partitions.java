package org.bitsieve.exact;

import java.io.IOException;
import java.util.Arrays;
import org.bitsieve.internal.base.Share;
import org.bitsieve.internal.disk.BlockFile;
import org.bitsieve.internal.disk.Run;
import org.bitsieve.store.Workspace;

/** Records on disk, partitioned by some bits of their hashes. Each part keeps their order. */
final class Partitions {
  private static final int MAX_BITS = 7;
  private static final int MAX_BLOCK = 1 << 17;

  private final Run[] runs;
  private final long[] lastPlaces;
  private final int bits;
  private final int skippedBits;

  /** Partitions by the hash's bits that follow its top {@code skippedBits}. */
  Partitions(BlockFile file, long memory, int skippedBits) {
    // A part takes two blocks while it is read.
    long parts = Share.PARTITION_BUFFERS.of(memory) / 2 / file.blockBytes();
    bits = Math.max(2, Math.min(MAX_BITS, Long.SIZE - 1 - Long.numberOfLeadingZeros(parts)));
    this.skippedBits = skippedBits;
    runs = new Run[1 << bits];
    lastPlaces = new long[runs.length];
    Arrays.setAll(runs, i -> new Run(file));
  }

  static BlockFile newFile(Workspace workspace) {
    long block = Long.highestOneBit(Share.PARTITION_BUFFERS.of(workspace.memory()) / 2 / 64);
    return new BlockFile(workspace.tempDir(), (int) Math.max(64, Math.min(block, MAX_BLOCK)));
  }

  void add(Records records, int index) throws IOException {
    int part = (int) ((records.hashes[index] << skippedBits) >>> (Long.SIZE - bits));
    records.write(index, lastPlaces[part], runs[part]);
    lastPlaces[part] = records.place(index);
  }

  /** Returns how many of the hash's top bits are the same within a part. */
  int usedBits() {
    return skippedBits + bits;
  }

  int count() {
    return runs.length;
  }

  Run get(int part) {
    return runs[part];
  }
}
