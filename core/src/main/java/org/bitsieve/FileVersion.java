package org.bitsieve;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.bitsieve.store.InvalidFileException;

/** What changes when a file, or a file in a sharded filter's folder, is replaced. */
record FileVersion(List<Object> marks, long bytes) {
  static FileVersion of(Path path) throws IOException {
    List<Path> files = List.of(path);
    if (Files.isDirectory(path)) {
      try (Stream<Path> listed = Files.list(path)) {
        files = listed.filter(file -> file.toString().endsWith(".sieve")).sorted().toList();
      }
    }
    List<Object> marks = new ArrayList<>();
    long bytes = 0;
    for (Path file : files) {
      BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
      if (!found.isRegularFile()) {
        throw new InvalidFileException(file.toString(), "only a regular file can be watched");
      }
      marks.add(List.of(String.valueOf(found.fileKey()), found.lastModifiedTime()));
      // An inode is reused, and cp -p or a reproducible build can keep the time of modification.
      if (file.getFileSystem().supportedFileAttributeViews().contains("unix")) {
        marks.add(Files.getAttribute(file, "unix:ctime"));
      }
      bytes += found.size();
    }
    return new FileVersion(marks, bytes);
  }
}
