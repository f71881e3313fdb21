package org.bitsieve.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The Parquet files that make up a table in a folder. */
final class PartFiles {
  private static final Set<String> OF_LOGS =
      Set.of("_delta_log", ".hoodie", "_spark_metadata", "_temporary");

  private PartFiles() {}

  /**
   * Returns them in the order of their paths, or refuses a folder that may not be just that table.
   */
  static List<Path> in(Path folder) throws InputException {
    List<Path> parts = list(folder);
    if (parts.isEmpty()) {
      throw new InputException(
          folder.toString(), "is a directory with no Parquet file; name the files in it");
    }
    return checked(folder, parts);
  }

  /** The same, but it opens no file. */
  static List<Path> list(Path folder) throws InputException {
    List<Path> parts = new ArrayList<>();
    try {
      collect(folder, folder, parts);
    } catch (InputException e) {
      throw e;
    } catch (IOException e) {
      throw new InputException(folder.toString(), "cannot be read: " + e).causedBy(e);
    }
    return parts;
  }

  static List<Path> checked(Path folder, List<Path> parts) throws InputException {
    for (Path part : parts) {
      try {
        if (!isParquet(part)) {
          throw new InputException(
              folder.toString(),
              "is a directory, and "
                  + part.getFileName()
                  + " in it is not a Parquet file; name the files in it");
        }
      } catch (InputException e) {
        throw e;
      } catch (IOException e) {
        throw new InputException(folder.toString(), "cannot be read: " + e).causedBy(e);
      }
    }
    return parts;
  }

  private static void collect(Path root, Path folder, List<Path> parts) throws IOException {
    List<Path> children = new ArrayList<>();
    try (DirectoryStream<Path> list = Files.newDirectoryStream(folder)) {
      for (Path child : list) {
        children.add(child);
      }
    }
    Collections.sort(children);
    for (Path child : children) {
      String name = String.valueOf(child.getFileName());
      if (OF_LOGS.contains(name)) {
        throw new InputException(
            root.toString(),
            "has "
                + name
                + ", so its files may be unfinished or outdated; name the files of the table");
      } else if (((name.startsWith("_") || name.startsWith(".")) && !name.contains("="))
          || name.endsWith(".sieve")) {
        continue;
      }
      if (Files.isDirectory(child)) {
        collect(root, child, parts);
      } else {
        parts.add(child);
      }
    }
  }

  /** Returns the values that a path such as {@code year=2026/part} gives. A null is empty. */
  static Map<String, String> partitionOf(Path within) {
    Map<String, String> values = new LinkedHashMap<>();
    for (int i = 0; i < within.getNameCount() - 1; i++) {
      String[] pair = within.getName(i).toString().split("=", 2);
      if (pair.length == 2) {
        values.put(
            unescaped(pair[0]),
            pair[1].matches("__HIVE_DEFAULT_PARTITION__|NULL") ? "" : unescaped(pair[1]));
      }
    }
    return values;
  }

  private static String unescaped(String name) {
    return URLDecoder.decode(
        name.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }

  private static boolean isParquet(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return Signature.of(in, "-").signature() == Signature.PARQUET;
    }
  }
}
