package org.bitsieve.spi;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.bitsieve.internal.container.Container;
import org.bitsieve.internal.disk.AtomicFile;
import org.bitsieve.internal.disk.IoErrors;
import org.bitsieve.internal.disk.ScratchFile;

/** Operations on files. */
public final class Disk {
  private Disk() {}

  /** Tells whether a regular file starts as a filter's does. */
  public static boolean isFilter(Path path) throws IOException {
    if (!Files.isRegularFile(path)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(path)) {
      return isFilter(in);
    }
  }

  /** Tells the same of a stream, from which it reads a few bytes. */
  public static boolean isFilter(InputStream in) throws IOException {
    return Container.isContainer(in);
  }

  /** Tells whether two paths name one file, which need not exist. */
  public static boolean isSame(Path one, Path other) throws IOException {
    return AtomicFile.isSame(one, other);
  }

  public static void syncFolder(Path folder) throws IOException {
    AtomicFile.syncFolder(folder);
  }

  /** Opens a temporary file that is freed when it is closed or the process ends. */
  public static FileChannel scratchFile(Path folder) throws IOException {
    return ScratchFile.create(folder).channel();
  }

  /** Returns the cause of an error, without its path. */
  public static String reason(IOException e) {
    return IoErrors.reason(e);
  }
}
