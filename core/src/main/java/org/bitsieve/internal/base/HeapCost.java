package org.bitsieve.internal.base;

/**
 * What an array takes of the heap. G1 never lets a small one cross regions, or a large one share.
 */
public final class HeapCost {
  /** An array's header, and the words that align a table. */
  private static final int HEADER_BYTES = 64;

  /** As G1 chooses it by default: a power of two that gives the heap up to 2,048 regions. */
  private static final long REGION_BYTES =
      Math.max(
          1 << 20,
          Math.min(32 << 20, Long.highestOneBit(Runtime.getRuntime().maxMemory() / 1024 - 1)));

  private HeapCost() {}

  public static long ofArray(long contentBytes) {
    long bytes = contentBytes + HEADER_BYTES;
    if (contentBytes == 0) {
      return 0;
    }
    return bytes > REGION_BYTES / 2
        ? (bytes + REGION_BYTES - 1) / REGION_BYTES * REGION_BYTES
        : REGION_BYTES / (REGION_BYTES / bytes);
  }
}
