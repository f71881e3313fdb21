package org.bitsieve.spi;

import org.bitsieve.internal.base.Share;
import org.bitsieve.store.Workspace;

/** The rows of {@link Share} that the command line uses. */
public final class Shares {
  private Shares() {}

  /** Returns the workspace of each of two jobs that run together. */
  public static Workspace stage(Workspace whole) {
    return whole.withMemory(Share.STAGE.of(whole.memory()));
  }

  /** Returns the bytes for the buffers of reading threads. */
  public static long readers(Workspace whole) {
    return Share.READERS.of(whole.memory());
  }
}
