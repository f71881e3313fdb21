package org.bitsieve.input;

import java.io.OutputStream;
import org.bitsieve.input.sheet.SheetWriter;

/** Writes rows that were read from Excel workbooks back to one. */
public final class Workbooks {
  private Workbooks() {}

  /**
   * Returns a stream that takes {@linkplain InputFormat.Builder#typedRows typed rows}, each
   * followed by a line feed. Closing it completes the workbook and closes {@code out}.
   */
  public static OutputStream write(OutputStream out) {
    return new SheetWriter(out);
  }
}
