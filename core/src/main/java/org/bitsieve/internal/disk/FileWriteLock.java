package org.bitsieve.internal.disk;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashSet;
import java.util.Set;

/** The exclusive right, among all threads and processes, to change one file. Not reentrant. */
record FileWriteLock(Path lock, FileChannel holder, FileChannel witness) implements Closeable {
  /*
   * A lock on the file itself would not survive its replacement, so a file beside it is locked.
   * The holder deletes that file before it lets go. A waiter may therefore wake holding a file that
   * has no name any more, and must start again. To find out, it opens the name a second time: the
   * JVM refuses a second lock exactly when both channels lead to one file. The second channel stays
   * open, because closing any descriptor of a file drops a process's POSIX locks on it.
   */
  private static final Set<Path> TAKEN = new HashSet<>();

  /** Waits for the lock. The path must be a real path, so that a file has only one name here. */
  static FileWriteLock await(Path lock, Runnable onWait) throws IOException {
    enter(lock);
    try {
      while (true) {
        FileChannel holder = FileChannel.open(lock, CREATE, WRITE, NOFOLLOW_LINKS);
        FileChannel witness = null;
        boolean current = false;
        try {
          share(lock);
          poll(holder, onWait);
          witness = FileChannel.open(lock, WRITE, NOFOLLOW_LINKS);
          current = isLockedHere(witness);
          if (current) {
            return new FileWriteLock(lock, holder, witness);
          }
        } catch (NoSuchFileException e) {
          // The last holder deleted it, unless the folder itself is gone; then the next open fails.
        } finally {
          if (!current) {
            holder.close();
            if (witness != null) {
              witness.close();
            }
          }
        }
      }
    } catch (IOException | RuntimeException e) {
      leave(lock);
      throw e;
    }
  }

  /** Whoever may write to the folder may replace the file, and so must be able to take the lock. */
  private static void share(Path lock) {
    try {
      Set<PosixFilePermission> permissions =
          new HashSet<>(Files.getPosixFilePermissions(lock.resolveSibling(".")));
      permissions.removeIf(permission -> permission.name().endsWith("EXECUTE"));
      Files.getFileAttributeView(lock, PosixFileAttributeView.class, NOFOLLOW_LINKS)
          .setPermissions(permissions);
    } catch (IOException | UnsupportedOperationException e) {
      // It is another user's, who has shared it, or the file system has no such permissions.
    }
  }

  /** Waiting in the kernel fails with a false deadlock when threads wait for different files. */
  private static void poll(FileChannel channel, Runnable onWait) throws IOException {
    for (int tries = 1; channel.tryLock() == null; tries++) {
      if (tries == 100) {
        onWait.run();
      }
      try {
        Thread.sleep(Math.min(tries, 20));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("interrupted while waiting for another writer");
      }
    }
  }

  private static boolean isLockedHere(FileChannel channel) throws IOException {
    try {
      channel.tryLock();
      return false;
    } catch (OverlappingFileLockException e) {
      return true;
    }
  }

  private static void enter(Path lock) throws InterruptedIOException {
    synchronized (TAKEN) {
      try {
        while (!TAKEN.add(lock)) {
          TAKEN.wait();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("interrupted while waiting for " + lock);
      }
    }
  }

  private static void leave(Path lock) {
    synchronized (TAKEN) {
      TAKEN.remove(lock);
      TAKEN.notifyAll();
    }
  }

  @Override
  public void close() throws IOException {
    try (holder;
        witness) {
      Files.deleteIfExists(lock);
    } finally {
      leave(lock);
    }
  }
}
