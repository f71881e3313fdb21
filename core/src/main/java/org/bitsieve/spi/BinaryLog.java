package org.bitsieve.spi;

import java.io.Closeable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A client of the binary log of MySQL and MariaDB. {@code bitsieve-mysql} provides it as a service.
 */
public interface BinaryLog {
  /** A place between two events. Later files have higher numbers, which may get longer. */
  record Position(String file, long offset) {
    public boolean isBefore(Position other) {
      int byFile =
          file.length() != other.file.length()
              ? file.length() - other.file.length()
              : file.compareTo(other.file);
      return byFile != 0 ? byFile < 0 : offset < other.offset;
    }
  }

  /** The rows to report: these columns, counted from 0, of one table. */
  record Table(String schema, String name, boolean ignoresCase, List<Integer> columns) {}

  /** Takes the events in their order, on one thread. */
  interface Listener {
    /**
     * A file begins, or the stream begins within it. It was created at this time, by this server.
     */
    void file(String name, long created, long serverId);

    /** A row is inserted or updated. Each value is a number, bytes or null. */
    void row(List<@Nullable Object> values);

    void statement(String sql);

    /** All events before this position have been reported. */
    void passed(Position position);

    /** An event could not be understood, or the log no longer has the position. */
    void gap(String why);

    void ended(@Nullable Throwable failure);
  }

  /**
   * Starts a stream from the server of this connection, as its user, and returns at once.
   *
   * @param follows whether it waits for further events at the end of the log
   */
  Closeable open(Connection like, Position from, boolean follows, Table table, Listener listener)
      throws SQLException;
}
