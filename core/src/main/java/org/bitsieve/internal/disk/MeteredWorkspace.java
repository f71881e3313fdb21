package org.bitsieve.internal.disk;

import java.nio.file.Path;
import java.util.function.LongConsumer;
import org.bitsieve.store.Workspace;

/** A workspace whose owner is told of each table, and may refuse it. */
public final class MeteredWorkspace extends Workspace {
  private final LongConsumer meter;

  public MeteredWorkspace(long memory, Path tempDir, LongConsumer meter) {
    super(memory, tempDir);
    this.meter = meter;
  }

  /** Reports a table that is about to be allocated or, with negative bytes, was dropped. */
  public static void report(Workspace workspace, long bytes) {
    if (workspace instanceof MeteredWorkspace metered) {
      metered.meter.accept(bytes);
    }
  }

  @Override
  public Workspace withMemory(long memory) {
    return new MeteredWorkspace(Math.max(0, memory), tempDir(), meter);
  }
}
