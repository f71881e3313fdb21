package org.bitsieve.cli.filters;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import org.bitsieve.input.Source;
import org.bitsieve.spi.FileVersion;
import org.bitsieve.spi.LakeIndex;

/** A folder of Parquet files as it is now, and its indexes. */
record Lake(Path folder, List<Path> paths, List<FileVersion> versions) {
  /** Spark, pyarrow and Hive pass over a name that starts so. */
  private static final String INDEXES = "_bitsieve";

  private static final String ENDING = ".index";

  static Lake of(Path folder) throws IOException {
    List<Path> paths = Source.filesIn(folder);
    List<FileVersion> versions = new ArrayList<>();
    for (Path path : paths) {
      versions.add(FileVersion.of(path));
    }
    return new Lake(folder, paths, versions);
  }

  static boolean isIndexed(String name) {
    return !name.isEmpty() && name.indexOf(0) < 0 && Files.isDirectory(Path.of(name, INDEXES));
  }

  static Path indexOf(Path folder, List<String> columns) {
    return folder
        .resolve(INDEXES)
        .resolve(
            URLEncoder.encode(String.join(",", columns).toLowerCase(Locale.ROOT), UTF_8) + ENDING);
  }

  /** Returns the index of these columns; or, for none, the only one. */
  static Path findIndex(Path folder, List<String> columns) throws IOException {
    List<String> names = new ArrayList<>();
    try (DirectoryStream<Path> all = Files.newDirectoryStream(folder.resolve(INDEXES))) {
      for (Path index : all) {
        String name = String.valueOf(index.getFileName());
        if (name.endsWith(ENDING)) {
          names.add(URLDecoder.decode(name.substring(0, name.length() - ENDING.length()), UTF_8));
        }
      }
    }
    Path index = indexOf(folder, columns.isEmpty() && names.size() == 1 ? names : columns);
    if (!Files.exists(index)) {
      throw new IllegalArgumentException(
          folder
              + " is indexed by "
              + new TreeSet<>(names)
              + "; give one of those as --column, or run index");
    }
    return index;
  }

  LakeIndex.File file(int number) {
    String path = paths.get(number).toString();
    return new LakeIndex.File(
        path.substring(folder.resolve("x").toString().length() - 1), versions.get(number).stamp());
  }
}
