package org.bitsieve.spark;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.TaskContext;

/** Local files, on which a task's first attempt fails just before or just after its rename. */
public final class FlakyFiles extends RawLocalFileSystem {
  @Override
  public URI getUri() {
    return URI.create("flaky:///");
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    TaskContext task = TaskContext.get();
    if (task == null || task.attemptNumber() > 0) {
      return super.rename(from, to);
    }
    throw new IOException("renamed: " + (task.partitionId() % 2 == 0 && super.rename(from, to)));
  }
}
