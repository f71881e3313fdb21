package org.bitsieve.internal.serial;

import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamException;
import java.io.Serializable;
import java.util.ServiceLoader;
import org.bitsieve.filter.Filter;

/**
 * Stands for any filter in a stream of objects, where its data is the filter's file. Stored streams
 * hold this class's name, so it must keep that name.
 */
public final class SerializedFilter implements Serializable {
  private static final long serialVersionUID = 1;

  /** Reads any kind. It is a service, as the kinds depend on this class. */
  public interface Reader {
    Filter read(InputStream in) throws IOException;
  }

  private transient Filter filter;

  public SerializedFilter(Filter filter) {
    this.filter = filter;
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
    filter.writeTo(out);
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    filter =
        ServiceLoader.load(Reader.class, Reader.class.getClassLoader())
            .findFirst()
            .orElseThrow()
            .read(in);
  }

  private Object readResolve() throws ObjectStreamException {
    if (filter == null) {
      throw new InvalidObjectException("the stream lacks the filter's data");
    }
    return filter;
  }

  /** Returns the error for a stream that names a filter's own class, and so skips the checks. */
  public static InvalidObjectException bypassed() {
    return new InvalidObjectException("the stream was not written by Bitsieve");
  }
}
