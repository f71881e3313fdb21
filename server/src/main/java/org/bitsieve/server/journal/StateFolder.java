package org.bitsieve.server.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.bitsieve.server.keyspace.Keyspace;
import org.bitsieve.spi.Disk;
import org.bitsieve.spi.OutputFile;
import org.bitsieve.store.InvalidFileException;

/** The subfolder that is the server's own, and the lock that keeps a second server out of it. */
public final class StateFolder implements Closeable {
  public static final String NAME = "server-state";

  /** Closing any descriptor of a file drops a process's lock on it, so it is opened only once. */
  private static final Set<Path> TAKEN = ConcurrentHashMap.newKeySet();

  private final Path folder;
  private final FileChannel lock;

  private StateFolder(Path folder, FileChannel lock) {
    this.folder = folder;
    this.lock = lock;
  }

  /** Takes the folder. Read-only servers write nothing, so they may share it with each other. */
  public static StateFolder take(Path dir, boolean readOnly) throws IOException {
    Path folder = (readOnly ? dir.resolve(NAME) : create(dir.resolve(NAME))).toRealPath();
    IOException inUse =
        new IOException(dir + " is in use by another server; stop that one or use another folder");
    if (!TAKEN.add(folder)) {
      throw inUse;
    }
    FileChannel lock = null;
    try {
      lock =
          readOnly
              ? FileChannel.open(folder.resolve("lock"))
              : FileChannel.open(
                  folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (lock.tryLock(0, Long.MAX_VALUE, readOnly) == null) {
        throw inUse;
      }
      return new StateFolder(folder, lock);
    } catch (IOException e) {
      TAKEN.remove(folder);
      if (lock != null) {
        lock.close();
      }
      throw e;
    }
  }

  /** A folder's name survives a power loss only once its parent is synced. */
  private static Path create(Path folder) throws IOException {
    Path parent = folder.toAbsolutePath().getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      Files.createDirectory(create(parent).resolve(folder.getFileName()));
      Disk.syncFolder(parent);
    }
    return folder;
  }

  public Path journal() {
    return folder.resolve("journal");
  }

  /** Opens the journal, which is new only if the folder never had one. */
  public Journal openJournal(Keyspace keys) throws IOException {
    if (lock.size() == 0) {
      if (Files.notExists(journal())) {
        Journal.create(journal(), keys);
      }
      lock.write(ByteBuffer.wrap("This folder has a journal.\n".getBytes(UTF_8)));
      lock.force(true);
    }
    if (Files.notExists(journal())) {
      throw new InvalidFileException(
          journal().toString(),
          "the file is missing; restore it, or delete " + NAME + " to start with no keys");
    }
    // Clears what a server that was killed in a snapshot left.
    OutputFile.begin(journal()).close();
    return new Journal(journal(), keys);
  }

  @Override
  public void close() throws IOException {
    try {
      lock.close();
    } finally {
      TAKEN.remove(folder);
    }
  }
}
