package org.bitsieve;

import java.io.IOException;
import java.io.InputStream;
import org.bitsieve.filter.Filter;
import org.bitsieve.internal.serial.SerializedFilter;

/**
 * Reads a filter from a stream of objects.
 *
 * @hidden
 */
@SuppressWarnings("exports") // It is not API.
public final class AnyKindReader implements SerializedFilter.Reader {
  public AnyKindReader() {}

  @Override
  public Filter read(InputStream in) throws IOException {
    return Bitsieve.readFrom(in);
  }
}
