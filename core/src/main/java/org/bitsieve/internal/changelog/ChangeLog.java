package org.bitsieve.internal.changelog;

import java.sql.SQLException;
import java.util.List;
import org.bitsieve.internal.scan.KeyColumn;
import org.bitsieve.internal.scan.PostgresColumn;
import org.bitsieve.internal.scan.Transaction;
import org.jspecify.annotations.Nullable;

/** A database's record of the keys that are committed to one column. */
public interface ChangeLog {
  /** Takes what a read finds. */
  interface Sink {
    void addKeys(List<Object> keys);

    /** Keys may have been missed. A scan that begins after this call has them. */
    void gap(String why);
  }

  /** Keeps one guard's place in the log. Only its {@link LogFollower}'s thread calls it. */
  interface Reader {
    /** When it returns, the sink has every key that was committed before the call, or a gap. */
    void read(Transaction transaction) throws SQLException;

    /** Prunes or repairs the log, after a read that had this failure or none. */
    void upkeep(Transaction transaction, @Nullable Throwable failure) throws SQLException;
  }

  /** Returns the column's log, installed or not; or null if its database can have none. */
  static @Nullable ChangeLog of(Transaction transaction, KeyColumn column) throws SQLException {
    // On MySQL a foreign key's cascade fires no trigger, and a dropped trigger leaves no trace.
    int version = transaction.connection.getMetaData().getDatabaseMajorVersion();
    return column instanceof PostgresColumn && version >= PostgresLog.FIRST_VERSION
        ? new PostgresLog(transaction, column)
        : null;
  }

  /** Does nothing if the log is whole, so that it takes no lock and causes no rebuild. */
  void install(Transaction transaction) throws SQLException;

  String installSql();

  String uninstallSql();

  Reader newReader(Sink sink);
}
