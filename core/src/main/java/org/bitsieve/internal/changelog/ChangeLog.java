package org.bitsieve.internal.changelog;

import java.sql.SQLException;
import java.util.List;
import org.bitsieve.internal.scan.KeyColumn;
import org.bitsieve.internal.scan.PostgresColumn;
import org.bitsieve.internal.scan.Session;
import org.jspecify.annotations.Nullable;

/** A database's record of the keys that are committed to one column. */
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

  /** Keeps one guard's place in the log. Only one thread calls it. */
  interface Reader {
    /**
     * When it returns, the sink has every key that was committed before the call, or a gap. It
     * returns what that cost the database, in lookups of one key.
     */
    double read(Session session) throws SQLException;

    /** Prunes the log if that is due. It follows a read that succeeded. */
    void upkeep(Session session) throws SQLException;
  }

  /** Returns the column's log, installed or not; or null if its database can have none. */
  static @Nullable ChangeLog of(Session session, KeyColumn column) throws SQLException {
    // On MySQL a foreign key's cascade fires no trigger, and a dropped trigger leaves no trace.
    int version = session.connection.getMetaData().getDatabaseMajorVersion();
    return column instanceof PostgresColumn postgres && version >= PostgresLog.FIRST_VERSION
        ? new PostgresLog(session, postgres)
        : null;
  }

  /** Does nothing if the log is whole, so that it takes no lock and causes no rebuild. */
  void install() throws SQLException;

  String installSql();

  String uninstallSql();

  Reader newReader(Sink sink);
}
