package org.bitsieve.server.journal;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufOutputStream;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.Locale;
import org.bitsieve.server.keyspace.Keyspace;
import org.bitsieve.spi.Disk;
import org.bitsieve.spi.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * The one file that holds the server's keys: a snapshot, then a frame for each group of changes. A
 * new snapshot replaces the whole file, so the two can never be out of step. For the writer alone.
 */
public final class Journal implements Closeable {
  /*
   * The file is filled with zeros ahead of the log. That makes a sync cheaper, as the file's size
   * stays put, and it lets a full disk refuse a command before that has changed anything. There are
   * always enough zeros to delete every key, also after a snapshot or a restart, so no other program
   * can take that space.
   */
  private static final int STEP = 1 << 20;
  private static final ByteBuffer ZEROS = ByteBuffer.allocateDirect(STEP).asReadOnlyBuffer();

  /** Covers a frame's prefix and padding, and the empty frame that may settle it. */
  private static final int SPARE = 3 * Frames.PREFIX_BYTES;

  @SuppressWarnings("StaticAssignmentOfThrowable") // It is needed when nothing can be allocated.
  private static final IOException UNFINISHED = new IOException("a write was cut short");

  private final Path path;
  private final Keyspace keys;
  private final ByteBuf group = Frames.open(Unpooled.buffer());
  private final DataOutputStream records = new DataOutputStream(new ByteBufOutputStream(group));
  private FileChannel file;
  private Frames frames;
  private long end;
  private long allocated;
  private long loggedTime = -1;
  private boolean unsettled;
  private boolean hasLog = true;

  /** Set while the file may not match the keys. Only a snapshot clears it. */
  private volatile @Nullable IOException failure;

  /** Fills the keyspace from a journal, which then takes further changes. */
  public Journal(Path path, Keyspace keys) throws IOException {
    this.path = path;
    this.keys = keys;
    FrameReader read = replay(path, keys);
    frames = read.frames;
    end = read.end();
    file = FileChannel.open(path, StandardOpenOption.WRITE);
    try {
      // What a torn frame left among the zeros has no valid seal, and is overwritten as they are.
      file.force(false);
      allocated = file.size();
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  /** Writes the journal of no keys. */
  public static void create(Path path, Keyspace none) throws IOException {
    try (OutputFile file = OutputFile.begin(path)) {
      Snapshot.write(none, fresh(Frames.VERSION), file.output());
      file.commit();
    }
  }

  /** Fills the keyspace from a journal, and leaves the file as it is. */
  public static FrameReader replay(Path path, Keyspace keys) throws IOException {
    try (FileChannel file = FileChannel.open(path)) {
      FrameReader reader = new FrameReader(path.toString(), file);
      keys.firstVersion = reader.frames.version() == Frames.FIRST_VERSION;
      Snapshot.replay(path.toString(), reader, keys);
      return reader;
    }
  }

  private static Frames fresh(long version) {
    return new Frames(version, new SecureRandom().nextLong());
  }

  public long bytes() {
    return end;
  }

  int pendingBytes() {
    return group.writerIndex() - Frames.PREFIX_BYTES;
  }

  boolean hasFailed() {
    return failure != null;
  }

  /** Tells whether a snapshot might be smaller than the file. */
  boolean hasLog() {
    return hasLog;
  }

  /** Makes sure that records of this size can be added to the group and written. */
  public void reserve(long bytes, Priority priority) throws IOException {
    IOException failed = failure;
    if (failed != null) {
      throw failed;
    }
    long deletions = keys.deletionBytes();
    boolean deletes = priority == Priority.DELETION;
    long recorded = deletes ? Math.min(bytes, deletions) : bytes;
    long left = deletes ? 0 : deletions + priority.leftBytes;
    long needed = end + pendingBytes() + recorded + SPARE + left;
    if (allocated < needed && !deletes) {
      requireFree(needed - allocated + STEP + snapshotBytes());
    }
    while (allocated < needed) {
      allocated += file.write(ZEROS.duplicate(), allocated);
    }
    group.ensureWritable(Math.toIntExact(recorded));
  }

  private long snapshotBytes() {
    return keys.storedBytes() + keys.storedBytes() / 100 + keys.deletionBytes() + 2 * SPARE;
  }

  private void requireFree(long bytes) throws IOException {
    long free = freeBytes();
    if (free < bytes) {
      throw new IOException(
          String.format(
              Locale.ROOT,
              "the disk has %,d bytes free, and %,d are needed to leave space for a snapshot; delete keys or free some space",
              free,
              bytes));
    }
  }

  private long freeBytes() {
    File onDisk = path.toFile();
    // Some file systems tell neither figure.
    return onDisk.getTotalSpace() == 0 ? Long.MAX_VALUE / 2 : onDisk.getUsableSpace();
  }

  /** Adds a change that has just been made to the group. */
  public void record(Change change) {
    try {
      long now = keys.clock.millis();
      if (now != loggedTime) {
        new Change.Time(now).write(records);
        loggedTime = now;
      }
      change.write(records);
      hasLog = true;
    } catch (IOException e) {
      throw new AssertionError("a buffer cannot fail", e);
    }
  }

  /** Writes the group, all or nothing, and syncs it. */
  public void commit() throws IOException {
    if (pendingBytes() > 0) {
      writeFrame();
      unsettled = true;
    }
    forgetGroup();
  }

  /**
   * Records, by an empty frame and in the header, that all so far is synced. After that, damage to
   * the last change or a file cut short cannot be taken for a crash. The group must be empty.
   */
  void settle() throws IOException {
    if (unsettled && failure == null) {
      unsettled = false;
      write(frames.header(end), 0);
      writeFrame();
    }
  }

  private void writeFrame() throws IOException {
    try {
      if (failure != null) {
        throw failure;
      }
      // Whatever is thrown, the group is lost, and no later one may follow it.
      failure = UNFINISHED;
      int length = frames.close(group, end).readableBytes();
      // The JDK stages a heap buffer in a native one of the same size, so writes are kept small.
      for (int done = 0; done < length; done += STEP) {
        write(group.nioBuffer(done, Math.min(STEP, length - done)), end + done);
      }
      file.force(false);
      end += length;
      allocated = Math.max(allocated, end);
      failure = null;
    } catch (IOException e) {
      // After a failed sync the system may have dropped the pages, so trying again proves nothing.
      failure = e;
      throw e;
    } finally {
      forgetGroup();
    }
  }

  private void write(ByteBuffer bytes, long position) throws IOException {
    for (long at = position; bytes.hasRemaining(); ) {
      at += file.write(bytes, at);
    }
  }

  private void forgetGroup() {
    Frames.open(group);
    if (group.capacity() > STEP) {
      group.capacity(STEP);
    }
  }

  /** Replaces the file by a snapshot, which holds the group's changes too. */
  void snapshot() throws IOException {
    Frames next = fresh(frames.version());
    if (keys.all().isEmpty()) {
      emptyInPlace(next);
    } else {
      replace(next);
    }
    frames = next;
    failure = null;
    unsettled = false;
    hasLog = false;
    keys.logWork = 0;
    loggedTime = -1;
    forgetGroup();
  }

  /**
   * Needs no free space. A journal of no keys fits in one sector, which is written whole or not at
   * all, and under its new salt the old frames have no valid seal.
   */
  private void emptyInPlace(Frames next) throws IOException {
    ByteArrayOutputStream empty = new ByteArrayOutputStream();
    Snapshot.write(keys, next, empty);
    try {
      failure = UNFINISHED;
      reopen(empty.size());
      write(ByteBuffer.wrap(empty.toByteArray()), 0);
      file.force(false);
      // A snapshot that failed may have left the rename unsynced.
      Disk.syncFolder(path.resolveSibling("."));
      allocated = file.truncate(end).size();
    } catch (IOException e) {
      failure = e;
      throw e;
    }
  }

  private void replace(Frames next) throws IOException {
    long zeros = keys.deletionBytes() + SPARE;
    if (failure == null && freeBytes() < snapshotBytes()) {
      // The other zeros are given up only if that is enough.
      long kept = Math.min(allocated, end + pendingBytes() + SPARE + zeros);
      requireFree(snapshotBytes() - (allocated - kept));
      file.truncate(kept);
      allocated = kept;
    }
    try (OutputFile replacement = OutputFile.begin(path)) {
      OutputStream out = replacement.output();
      long length = Snapshot.write(keys, next, out);
      byte[] blank = new byte[(int) Math.min(STEP, zeros)];
      for (long left = zeros; left > 0; left -= blank.length) {
        out.write(blank, 0, (int) Math.min(left, blank.length));
      }
      try {
        // Whatever is thrown, no change may go to a file that the rename has unlinked.
        failure = UNFINISHED;
        replacement.commit();
        reopen(length);
      } catch (IOException e) {
        // It is not known which file the name now leads to.
        failure = e;
        throw e;
      }
    }
  }

  private void reopen(long logStart) throws IOException {
    file.close();
    file = FileChannel.open(path, StandardOpenOption.WRITE);
    allocated = file.size();
    end = logStart;
  }

  @Override
  public void close() throws IOException {
    try (FileChannel closing = file) {
      settle();
    }
  }
}
