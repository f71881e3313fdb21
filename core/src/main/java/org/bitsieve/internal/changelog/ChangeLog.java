package org.bitsieve.internal.changelog;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.ServiceLoader;
import org.bitsieve.internal.scan.KeyColumns;
import org.bitsieve.internal.scan.MySqlColumns;
import org.bitsieve.internal.scan.PostgresColumns;
import org.bitsieve.internal.scan.Session;
import org.bitsieve.spi.BinaryLog;
import org.jspecify.annotations.Nullable;

/** A database's record of the keys that are committed to a table. */
public interface ChangeLog {
  /** Takes what a read finds. */
  interface Sink {
    void addKeys(List<Object> keys);

    /**
     * Keys may have been missed. A scan has them if it begins after this call, and after the
     * transactions that are now writing to the table have ended.
     */
    void gap(String why);
  }

  /** Keeps one guard's place in the log. Only one thread reads. */
  interface Reader {
    /**
     * When it returns, the sink has every key that was committed before the call, or a gap. It
     * returns what that cost the database, in lookups of one key.
     */
    double read(Session session) throws SQLException;

    /** Prunes the log if that is due. It follows a read that succeeded. */
    default void upkeep(Session session) throws SQLException {}

    /** Returns how often it reads when no lookup asks. */
    Duration idlePeriod();

    /**
     * Tells whether it may give a key before that is committed, and so before a scan can see it.
     */
    default boolean isAheadOfCommits() {
      return false;
    }

    /** Any thread may call it. */
    default void close() {}
  }

  /** Returns the table's log, installed or not; or null if there is no way to follow it. */
  static @Nullable ChangeLog of(Session session, KeyColumns columns) throws SQLException {
    if (columns instanceof MySqlColumns mySql) {
      BinaryLog client =
          ServiceLoader.load(BinaryLog.class, BinaryLog.class.getClassLoader())
              .findFirst()
              .orElse(null);
      return client == null ? null : new MySqlLog(session, mySql, client);
    }
    int version = session.connection.getMetaData().getDatabaseMajorVersion();
    return version >= PostgresLog.FIRST_VERSION
        ? new PostgresLog(session, (PostgresColumns) columns)
        : null;
  }

  /** Does nothing if the log is whole, so that it takes no lock and causes no rebuild. */
  void install() throws SQLException;

  String installSql();

  String uninstallSql();

  Reader newReader(Sink sink);
}
