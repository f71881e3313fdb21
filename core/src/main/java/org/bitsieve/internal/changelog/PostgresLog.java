package org.bitsieve.internal.changelog;

import static org.bitsieve.internal.scan.PostgresColumns.text;

import java.sql.SQLException;
import java.util.List;
import org.bitsieve.internal.scan.Column;
import org.bitsieve.internal.scan.PostgresColumns;
import org.bitsieve.internal.scan.Session;
import org.jspecify.annotations.Nullable;

/** A table that triggers fill. This installs it, and checks that no write can get past it. */
final class PostgresLog implements ChangeLog {
  static final int FIRST_VERSION = 13;

  /** A try waits 100 ms for its locks, and the pause before the next is twice that. */
  private static final int TRIES = 15;

  private static final int SCRIPT_TRIES = 100;
  private static final long PAUSE_MILLIS = 200;
  private static final String REMEDY =
      "call installChangeLog(), or run changeLogSql(), as the table's owner";

  /** What decides which values of the column are equal. It follows {@code FROM pg_attribute a}. */
  private static final String EQUALITY =
      """
      (WITH RECURSIVE types(name, base) AS (SELECT typname, typbasetype FROM pg_type WHERE oid = atttypid
          UNION ALL SELECT typname, typbasetype FROM pg_type, types WHERE oid = base)
        SELECT CASE WHEN name ~ '^int[248]$' THEN 'int' WHEN name ~ '^(varchar|bpchar)$' THEN 'text' ELSE name::text END
          || coalesce((SELECT collname::text FROM pg_collation WHERE oid = attcollation AND NOT collisdeterministic), '')
        FROM types WHERE base = 0)""";

  /**
   * Starts a query that has {@code tables}, the table and all that inherit from it; and the rows of
   * the catalog for the table, its key column and the log.
   */
  static final String WITH_CATALOG =
      """
      WITH RECURSIVE tables(id, is_root) AS (
          SELECT to_regclass({'table'})::oid, true
          UNION ALL SELECT inhrelid, false FROM tables JOIN pg_inherits ON inhparent = id),
        guarded AS (SELECT * FROM pg_class WHERE oid = to_regclass({'table'})),
        key_column AS (SELECT ctid AS tid, xmin AS version, * FROM pg_attribute
          WHERE attrelid = to_regclass({'table'}) AND attname = ANY ({columnNames})),
        log AS (SELECT * FROM pg_class WHERE oid = to_regclass({'log'}))
      """;

  private static final String REASONS_TO_REFUSE =
      """
      SELECT 'it does not exist; guard its new name, and run dropChangeLogSql() of this one'
        WHERE (SELECT count(*) FROM key_column) < cardinality({columnNames})
      UNION ALL SELECT id::regclass || ' is a view or a foreign table'
        FROM tables JOIN pg_class c ON c.oid = id WHERE relkind NOT IN ('r', 'p')
      UNION ALL SELECT id::regclass || ' inherits from its table without being a partition'
        FROM tables JOIN pg_class c ON c.oid = id WHERE NOT is_root AND NOT relispartition
      UNION ALL SELECT 'the owner of its table lacks USAGE on the schema'
        FROM guarded WHERE NOT has_schema_privilege(relowner, relnamespace, 'USAGE')
      UNION ALL SELECT 'the values of an enum or a virtual column can change without a write'
        FROM key_column JOIN pg_type t ON t.oid = atttypid WHERE typcategory = 'E' OR attgenerated = 'v'
      UNION ALL SELECT 'its type or collation has changed; call JdbcKeys.of again, or restart'
        FROM key_column a HAVING string_agg(%s, ',' ORDER BY attname) <> {'equality'}"""
          .formatted(EQUALITY);

  /** Gives each trigger's {@code tgenabled} on each table, "missing" for a part, and "shows". */
  private static final String STATES =
      """
      , expected(id, name, type, body) AS (
        SELECT id, '{name}_insert', 5, {'writeBody'} FROM tables
        UNION ALL SELECT id, '{name}_update', 17, {'writeBody'} FROM tables
        UNION ALL SELECT oid, '{name}_delete', 8, {'markBody'} FROM log
        UNION ALL SELECT oid, '{name}_change', 16, {'markBody'} FROM log)
      SELECT coalesce((SELECT tgenabled::text FROM pg_trigger t JOIN pg_proc p ON p.oid = tgfoid, guarded
            WHERE tgrelid = id AND tgname = name AND tgtype = type AND tgqual IS NULL AND tgattr = ''
              AND prosrc = body AND prosecdef AND proowner = relowner), 'missing')
          FROM expected
      UNION SELECT 'missing' WHERE NOT EXISTS (SELECT FROM guarded, log, pg_class gaps
        WHERE gaps.oid = to_regclass({'gaps'}) AND guarded.relowner = ALL (ARRAY[log.relowner, gaps.relowner])
          AND NOT {isAltered} AND NOT log.relforcerowsecurity AND has_table_privilege(log.relowner, log.oid, 'INSERT')
          AND has_table_privilege(gaps.relowner, gaps.oid, 'UPDATE'))
      UNION SELECT 'shows' FROM guarded, log
        WHERE guarded.relrowsecurity <> log.relrowsecurity OR EXISTS {otherReaders}""";

  /**
   * Only the table's owner can install a log. With no trigger left it was uninstalled, or is being
   * restored.
   */
  private static final String MAY_REPAIR =
      "SELECT EXISTS (SELECT FROM {triggers}) FROM guarded WHERE pg_has_role(relowner, 'USAGE')";

  private static final String PUBLICATIONS =
      """
      SELECT pubname FROM pg_publication_tables
        WHERE to_regnamespace(quote_ident(schemaname)) = to_regnamespace({'schema'}) AND tablename ~ '^{base}[0-9]*$'""";

  /** What is wrong with the log, which an install would fix. */
  static final class Fault extends SQLException {
    /** Whether somebody switched it off, who will then switch it on. */
    final boolean isDeliberate;

    Fault(String message, boolean isDeliberate) {
      super(message);
      this.isDeliberate = isDeliberate;
    }
  }

  final PostgresColumns column;
  private final PostgresLogSql.Names names;
  private final PostgresLogSql first;

  /** Set while an install that the user asked for has not got its locks. */
  private volatile boolean isWanted;

  PostgresLog(Session session, PostgresColumns column) throws SQLException {
    this.column = column;
    List<String> row =
        session
            .rows(
                ("SELECT nspname, relname, string_agg(" + EQUALITY + ", ',' ORDER BY attname)")
                    + " FROM pg_attribute a JOIN pg_class c ON c.oid = attrelid JOIN pg_namespace n ON n.oid = relnamespace"
                    + (" WHERE attrelid = " + text(column.table) + "::regclass")
                    + (" AND attname = ANY ("
                        + PostgresColumns.nameArray(column.all.stream().map(Column::name).toList())
                        + ") GROUP BY 1, 2"))
            .get(0);
    names = new PostgresLogSql.Names(row.get(0), row.get(1), column.all, row.get(2));
    first = new PostgresLogSql(names, "");
  }

  @Override
  public void install() throws SQLException {
    for (int tries = 1; ; tries++) {
      try (Session session = column.borrow()) {
        tryInstall(session);
        return;
      } catch (SQLException e) {
        isWanted = column.isLockTimeout(e);
        if (!isWanted || tries == TRIES) {
          throw e;
        }
      }
      try {
        Thread.sleep(PAUSE_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new SQLException("the install of a change log was interrupted", e);
      }
    }
  }

  void tryInstall(Session session) throws SQLException {
    column.begin(session);
    session.execute(
        first.expand(
            "SET LOCAL lock_timeout = 100; SELECT pg_advisory_xact_lock(hashtext({'log'}))"));
    if (findFault(session, installed(session)) != null) {
      boolean wasPublished = !session.texts(first.expand(PUBLICATIONS)).isEmpty();
      session.execute(first.install(1));
      Fault left = findFault(session, installed(session));
      if (left != null) {
        throw new SQLException("an install did not help: " + left.getMessage());
      }
      if (!wasPublished && !session.texts(first.expand(PUBLICATIONS)).isEmpty()) {
        throw new SQLException(
            "a publication would include the change log of "
                + column
                + ", and a subscriber that lacks that table stops; run changeLogSql() on any subscribers, and then here");
      }
    }
    session.commit();
    isWanted = false;
  }

  boolean mayRepair(Session session) throws SQLException {
    List<String> remains = session.texts(first.expand(WITH_CATALOG + MAY_REPAIR));
    return !remains.isEmpty() && (isWanted || remains.get(0).startsWith("t"));
  }

  @Override
  public String installSql() {
    return first.install(SCRIPT_TRIES);
  }

  @Override
  public String uninstallSql() {
    return first.uninstall(SCRIPT_TRIES);
  }

  @Override
  public Reader newReader(Sink sink) {
    return new PostgresLogReader(this, sink);
  }

  /** Returns the generation whose triggers the table has, or else the first. */
  PostgresLogSql installed(Session session) throws SQLException {
    String query =
        "SELECT max(substring(tgname FROM '^{base}([0-9]*)_')) FROM {triggers} AND tgrelid = to_regclass({'table'})";
    return new PostgresLogSql(names, session.texts(first.expand(query)).get(0));
  }

  /** Returns null if the log is whole. Throws if the column cannot have a log. */
  @Nullable Fault findFault(Session session, PostgresLogSql sql) throws SQLException {
    List<String> reasons = session.texts(sql.expand(WITH_CATALOG + REASONS_TO_REFUSE));
    if (!reasons.isEmpty()) {
      throw new SQLException(column + " cannot be followed: " + reasons.get(0));
    }
    List<String> states = session.texts(sql.expand(WITH_CATALOG + STATES));
    boolean disabled = states.contains("D") || states.contains("R");
    String problem;
    if (disabled) {
      problem = "has a disabled trigger; enable it, or ";
    } else if (states.contains("missing")) {
      problem = "is not installed, is not whole, is of an earlier release or has another owner; ";
    } else if (states.contains("O")) {
      problem = "has a trigger that is not ENABLE ALWAYS; ";
    } else if (states.contains("shows")) {
      problem = "differs from its table in who may read it; ";
    } else {
      return null;
    }
    return new Fault("the change log of " + column + " " + problem + REMEDY, disabled);
  }
}
