package org.bitsieve.server.keyspace;

import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;

/** Differs once a file or a folder has been changed or replaced. */
record FileVersion(@Nullable Object identity, FileTime modified, long size) {
  static FileVersion of(BasicFileAttributes file) {
    return new FileVersion(file.fileKey(), file.lastModifiedTime(), file.size());
  }
}
