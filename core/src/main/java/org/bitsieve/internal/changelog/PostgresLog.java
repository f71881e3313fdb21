package org.bitsieve.internal.changelog;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.bitsieve.internal.scan.KeyColumn;
import org.bitsieve.internal.scan.Transaction;
import org.jspecify.annotations.Nullable;

/** A table that triggers fill. This installs it, and checks that no write can get past it. */
final class PostgresLog implements ChangeLog {
  static final int FIRST_VERSION = 13;
  private static final String REMEDY = "call installChangeLog(), or run changeLogSql()";

  /** What decides which values of the column are equal. It follows {@code FROM pg_attribute a}. */
  private static final String EQUALITY =
      """
      (SELECT CASE WHEN typname IN ('citext', 'uuid', 'bytea') THEN typname::text ELSE typcategory::text END
        || coalesce((SELECT collname::text FROM pg_collation WHERE oid = attcollation AND NOT collisdeterministic), '')
      FROM pg_type WHERE oid = atttypid)""";

  /**
   * Starts a query that has {@code tables}, the table and all that inherit from it; {@code
   * key_column}; and {@code log_table}. Their names are looked up each time it runs.
   */
  static final String WITH_CATALOG =
      """
      WITH RECURSIVE tables(id, link) AS (
        SELECT to_regclass({'givenTable'})::oid, ''
        UNION ALL SELECT inhrelid, i.xmin::text FROM tables JOIN pg_inherits i ON inhparent = id),
      key_column AS (SELECT xmin, * FROM pg_attribute WHERE attrelid = to_regclass({'givenTable'}) AND attname = {'columnName'}),
      log_table(id) AS (SELECT to_regclass({'log'})::oid)
      """;

  private static final String REASONS_TO_REFUSE =
      """
      SELECT 'it does not exist' WHERE NOT EXISTS (SELECT FROM key_column)
      UNION ALL SELECT id::regclass || ' is a view or a foreign table'
        FROM tables JOIN pg_class c ON c.oid = id WHERE relkind NOT IN ('r', 'p')
      UNION ALL SELECT id::regclass || ' inherits from its table without being a partition'
        FROM tables JOIN pg_class c ON c.oid = id WHERE link <> '' AND NOT relispartition
      UNION ALL SELECT 'the owner of its table lacks USAGE on the schema'
        FROM tables JOIN pg_class c ON c.oid = id WHERE link = '' AND NOT has_schema_privilege(relowner, relnamespace, 'USAGE')
      UNION ALL SELECT 'the values of an enum or a virtual column can change without a write'
        FROM key_column JOIN pg_type t ON t.oid = atttypid WHERE typcategory = 'E' OR attgenerated = 'v'
      UNION ALL SELECT 'its type or collation has changed; call JdbcKeys.of again, or restart'
        FROM key_column a WHERE %s <> {'equality'}"""
          .formatted(EQUALITY);

  /**
   * Gives each trigger's {@code tgenabled} on each table, or else "missing". A table can have the
   * triggers, but for a column that has since given its name to another; hence {@code pg_depend}.
   */
  private static final String TRIGGER_STATES =
      """
      , expected(id, link, name, type, body) AS (
        SELECT id, link, '{name}_insert', 5, {'writeBody'} FROM tables
        UNION ALL SELECT id, link, '{name}_update', 17, {'writeBody'} FROM tables
        UNION ALL SELECT id, '', '{name}_delete', 8, {'markBody'} FROM log_table)
      SELECT DISTINCT coalesce((SELECT tgenabled::text FROM pg_trigger t JOIN pg_proc p ON p.oid = tgfoid
        WHERE tgrelid = id AND tgname = name AND tgtype = type AND prosrc = body
          AND (name <> '{name}_update' OR link <> '' OR EXISTS (SELECT FROM pg_depend, key_column
            WHERE classid = 'pg_trigger'::regclass AND objid = t.oid AND refobjid = attrelid AND refobjsubid = attnum))
          AND (name <> '{name}_delete' OR NOT (SELECT relrowsecurity FROM pg_class WHERE oid = id))
          AND proowner = ALL (SELECT relowner FROM pg_class c
            WHERE c.oid IN (SELECT id FROM tables WHERE link = '' UNION TABLE log_table))), 'missing')
      FROM expected""";

  private static final String PUBLICATIONS =
      """
      SELECT pubname FROM pg_publication_tables, log_table WHERE format('%I.%I', schemaname, tablename) =
        (SELECT format('%I.%I', nspname, relname) FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = id)""";

  /** The triggers are enabled, but no longer for every session, as after ENABLE TRIGGER ALL. */
  static final class NotAlwaysEnabled extends SQLException {
    NotAlwaysEnabled(String message) {
      super(message);
    }
  }

  final KeyColumn column;
  final PostgresLogSql sql;

  PostgresLog(Transaction transaction, KeyColumn column) throws SQLException {
    this.column = column;
    String query =
        "SELECT nspname, relname, attname, "
            + EQUALITY
            + " FROM pg_attribute a JOIN pg_class c ON c.oid = attrelid JOIN pg_namespace n ON n.oid = relnamespace"
            + " WHERE attrelid = to_regclass(?) AND attname = (parse_ident(?))[1]::name";
    try (PreparedStatement statement = transaction.connection.prepareStatement(query)) {
      statement.setString(1, column.table);
      statement.setString(2, column.name);
      try (ResultSet row = statement.executeQuery()) {
        row.next();
        sql =
            new PostgresLogSql(
                column, row.getString(1), row.getString(2), row.getString(3), row.getString(4));
      }
    }
  }

  @Override
  public void install(Transaction transaction) throws SQLException {
    transaction.execute(sql.expand("SELECT pg_advisory_xact_lock(hashtext({'log'}))"));
    if (findFault(transaction) != null) {
      boolean wasPublished = !askCatalog(transaction, PUBLICATIONS).isEmpty();
      transaction.execute(installSql());
      if (!wasPublished && !askCatalog(transaction, PUBLICATIONS).isEmpty()) {
        throw new SQLException(
            "a publication would include the change log of "
                + column
                + ", and a subscriber that lacks that table stops; run changeLogSql() on any subscribers, and then here");
      }
    }
    transaction.connection.commit();
  }

  @Override
  public String installSql() {
    return sql.script(PostgresLogSql.INSTALL);
  }

  @Override
  public String uninstallSql() {
    return sql.script(PostgresLogSql.UNINSTALL);
  }

  @Override
  public Reader newReader(Sink sink) {
    return new PostgresLogReader(this, sink);
  }

  /** Throws if the log may miss keys. */
  void check(Transaction transaction) throws SQLException {
    SQLException fault = findFault(transaction);
    if (fault != null) {
      throw fault;
    }
  }

  /** Returns a fault that an install would fix, or null. Throws if the column cannot have a log. */
  private @Nullable SQLException findFault(Transaction transaction) throws SQLException {
    List<String> reasons = askCatalog(transaction, REASONS_TO_REFUSE);
    if (!reasons.isEmpty()) {
      throw new SQLException(column + " cannot be followed: " + reasons.get(0));
    }
    List<String> states = askCatalog(transaction, TRIGGER_STATES);
    String log = "the change log of " + column;
    if (states.contains("missing")) {
      return new SQLException(
          log + " is not installed, not whole, or has another owner; " + REMEDY);
    } else if (states.contains("D") || states.contains("R")) {
      return new SQLException(log + " has a disabled trigger; enable it, or " + REMEDY);
    }
    return states.contains("O")
        ? new NotAlwaysEnabled(log + " has a trigger that is not ENABLE ALWAYS; " + REMEDY)
        : null;
  }

  private List<String> askCatalog(Transaction transaction, String query) throws SQLException {
    return transaction.texts(sql.expand(WITH_CATALOG + query));
  }
}
