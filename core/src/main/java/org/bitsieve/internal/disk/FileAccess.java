package org.bitsieve.internal.disk;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/**
 * Gives a new file the access of the one that it will replace: its permissions, its POSIX access
 * control list (ACL) and, where that is allowed, its owner and group. Access is never widened.
 */
final class FileAccess {
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rwx------");

  private FileAccess() {}

  /** Creates the file, empty and open for writing. */
  static FileChannel createLike(Path old, Path file) throws IOException {
    PosixFileAttributes access = Files.readAttributes(old, PosixFileAttributes.class);
    FileChannel channel = createPrivate(file);
    try {
      boolean sameGroup = giveAway(file, access);
      if (!copyAcl(old, file) && !OWNER_ONLY.containsAll(access.permissions())) {
        channel.close();
        channel = copyAndEmpty(old, file);
        sameGroup = giveAway(file, access);
      }
      view(file).setPermissions(sameGroup ? access.permissions() : common(access.permissions()));
      return channel;
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  private static FileChannel createPrivate(Path file) throws IOException {
    return FileChannel.open(
        file, Set.of(CREATE_NEW, WRITE), PosixFilePermissions.asFileAttribute(OWNER_ONLY));
  }

  /** Tells whether the file now has the old group. */
  private static boolean giveAway(Path file, PosixFileAttributes old) throws IOException {
    try {
      view(file).setGroup(old.group());
      view(file).setOwner(old.owner());
    } catch (FileSystemException e) {
      // Only root may give a file away, and only a group's members may give it that group.
    }
    return view(file).readAttributes().group().equals(old.group());
  }

  /**
   * Java cannot read an ACL. GNU cp copies one without the data, and also drops the ACL that a new
   * file gets from its folder. Returns false where there is no such cp.
   */
  private static boolean copyAcl(Path old, Path file) {
    try {
      Process cp =
          new ProcessBuilder(
                  "/bin/cp",
                  "--attributes-only",
                  "--preserve=mode",
                  old.toString(),
                  file.toString())
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
      return cp.onExit().join().exitValue() == 0;
    } catch (IOException e) {
      return false;
    }
  }

  /** Java copies an ACL only together with the data. */
  private static FileChannel copyAndEmpty(Path old, Path file) throws IOException {
    Files.copy(old, file, COPY_ATTRIBUTES, REPLACE_EXISTING);
    view(file).setPermissions(OWNER_ONLY);
    return FileChannel.open(file, WRITE, TRUNCATE_EXISTING, NOFOLLOW_LINKS);
  }

  /** In another group people move between "group" and "others", so each gets what both had. */
  private static Set<PosixFilePermission> common(Set<PosixFilePermission> permissions) {
    char[] mode = PosixFilePermissions.toString(permissions).toCharArray();
    for (int group = 3, others = 6; others < mode.length; group++, others++) {
      if (mode[group] != mode[others]) {
        mode[group] = '-';
        mode[others] = '-';
      }
    }
    return PosixFilePermissions.fromString(new String(mode));
  }

  private static PosixFileAttributeView view(Path file) {
    return Files.getFileAttributeView(file, PosixFileAttributeView.class, NOFOLLOW_LINKS);
  }
}
