package org.bitsieve.spark;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.util.SerializableConfiguration;
import org.bitsieve.spi.Shards;

/** A folder on any of Hadoop's file systems. */
record ShardFolder(String path, SerializableConfiguration configuration) implements Serializable {
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  /** The path is made absolute here, as executors have other working folders. */
  static ShardFolder of(Dataset<?> data, String path) throws IOException {
    var configuration = data.sparkSession().sessionState().newHadoopConf();
    Path given = new Path(path);
    return new ShardFolder(
        given.getFileSystem(configuration).makeQualified(given).toString(),
        new SerializableConfiguration(configuration));
  }

  private FileSystem files() throws IOException {
    return new Path(path).getFileSystem(configuration.value());
  }

  Set<String> names() throws IOException {
    return files().exists(new Path(path))
        ? Stream.of(files().listStatus(new Path(path)))
            .map(file -> file.getPath().getName())
            .collect(Collectors.toSet())
        : Set.of();
  }

  /** Whichever file of a name is renamed first stands. Tells whether that is this one. */
  boolean write(String name, Content content) throws IOException {
    Path partial = new Path(path, "_" + name + "." + UUID.randomUUID());
    Path whole = new Path(path, name);
    try {
      try (OutputStream out = files().create(partial, false)) {
        content.writeTo(out);
      }
      boolean first = !files().exists(whole) && files().rename(partial, whole);
      if (!first && !files().exists(whole)) {
        throw new IOException("cannot rename " + partial + " to " + whole);
      }
      return first;
    } finally {
      files().delete(partial, false);
    }
  }

  Shards.Manifest readManifest() throws IOException {
    try (InputStream in = files().open(new Path(path, Shards.MANIFEST))) {
      return Shards.readManifest(path + "/" + Shards.MANIFEST, in);
    }
  }

  LongPredicate readShard(Shards shards, int shard) throws IOException {
    String name = Shards.fileName(shard);
    try (InputStream in = files().open(new Path(path, name))) {
      return shards.readShard(shard, path + "/" + name, in, Tables.workspace());
    }
  }
}
