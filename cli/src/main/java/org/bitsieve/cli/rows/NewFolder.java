package org.bitsieve.cli.rows;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.io.file.PathUtils;
import org.bitsieve.spi.Disk;

/** A folder that appears whole on {@link #commit}, or not at all. It replaces only an empty one. */
final class NewFolder implements Closeable {
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private final Path path;
  private final Path unfinished;
  private final Set<Path> folders = new HashSet<>();
  private final Thread onStop = new Thread(this::abandon);
  private boolean isOpen = true;

  /** It must not lie within {@code table}, of which it would become a part. */
  NewFolder(Path name, Path table) throws IOException {
    Path whole = name.toAbsolutePath().normalize();
    if (Files.exists(name) && !(Files.isDirectory(name) && PathUtils.isEmptyDirectory(name))) {
      throw new IllegalArgumentException(
          name
              + " exists, and a folder never replaces anything; choose another name, or delete it first");
    }
    path =
        Files.exists(name)
            ? name.toRealPath()
            : Objects.requireNonNull(whole.getParent()).toRealPath().resolve(whole.getFileName());
    if (path.startsWith(table.toRealPath())) {
      throw new IllegalArgumentException(name + " lies within the input; choose another name");
    }
    unfinished =
        path.resolveSibling(
            ".bitsieve-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    Files.createDirectory(unfinished);
    Runtime.getRuntime().addShutdownHook(onStop);
  }

  void write(Path within, Content content) throws IOException {
    try (FileChannel file = create(unfinished.resolve(within))) {
      content.writeTo(Channels.newOutputStream(file));
      file.force(false);
    }
  }

  private synchronized FileChannel create(Path file) throws IOException {
    checkOpen();
    Files.createDirectories(file.getParent());
    for (Path folder = file.getParent();
        folder != null && folder.startsWith(unfinished);
        folder = folder.getParent()) {
      folders.add(folder);
    }
    return FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
  }

  private void checkOpen() throws IOException {
    if (!isOpen) {
      throw new IOException("stopped before " + path + " was complete");
    }
  }

  synchronized void commit() throws IOException {
    checkOpen();
    for (Path folder : folders) {
      Disk.syncFolder(folder);
    }
    Files.move(unfinished, path, StandardCopyOption.ATOMIC_MOVE);
    isOpen = false;
    Disk.syncFolder(Objects.requireNonNull(path.getParent()));
  }

  private synchronized void abandon() {
    try {
      if (isOpen) {
        isOpen = false;
        PathUtils.deleteDirectory(unfinished);
      }
    } catch (IOException e) {
      // The failure that led here is the one to report.
    }
  }

  @Override
  public void close() {
    abandon();
    try {
      Runtime.getRuntime().removeShutdownHook(onStop);
    } catch (IllegalStateException e) {
      // The program is ending already.
    }
  }
}
