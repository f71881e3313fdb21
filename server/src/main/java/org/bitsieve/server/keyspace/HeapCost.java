package org.bitsieve.server.keyspace;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/**
 * What an array takes of the heap. G1 never lets a small one cross regions, or a large one share.
 */
final class HeapCost {
  /** An array's header, and the words that align a table. */
  private static final int HEADER_BYTES = 64;

  /** 0 under another collector. */
  private static final long REGION_BYTES =
      Long.parseLong(
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
              .getVMOption("G1HeapRegionSize")
              .getValue());

  private HeapCost() {}

  static long ofArray(long contentBytes) {
    long bytes = contentBytes + HEADER_BYTES;
    if (REGION_BYTES == 0) {
      return bytes;
    }
    return bytes > REGION_BYTES / 2
        ? (bytes + REGION_BYTES - 1) / REGION_BYTES * REGION_BYTES
        : REGION_BYTES / (REGION_BYTES / bytes);
  }
}
