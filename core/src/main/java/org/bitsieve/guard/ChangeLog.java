package org.bitsieve.guard;

import static org.bitsieve.guard.ChangeLogSql.literal;
import static org.bitsieve.guard.ChangeLogSql.oneLine;
import static org.bitsieve.guard.Dialect.texts;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Installs a column's change log, and checks that no write can get past it. */
final class ChangeLog {
  private static final int FIRST_VERSION = 13;
  private static final String INSTALL = "; call installChangeLog(), or run changeLogSql()";

  /** What decides which values of the column are equal. It follows {@code FROM pg_attribute a}. */
  private static final String EQUALITY =
      """
      (SELECT CASE WHEN typname IN ('citext', 'uuid', 'bytea') THEN typname::text ELSE typcategory::text END
        || coalesce((SELECT collname::text FROM pg_collation WHERE oid = attcollation AND NOT collisdeterministic), '')
      FROM pg_type WHERE oid = atttypid)""";

  /**
   * Why the log may miss keys.
   *
   * @param onlyForReplicas the triggers are enabled, but no longer for every session
   */
  record Fault(String reason, boolean onlyForReplicas) {}

  final ChangeLogSql sql;
  private final KeyColumn column;
  private final String columnName;
  private final String equality;

  private ChangeLog(ChangeLogSql sql, KeyColumn column, String columnName, String equality) {
    this.sql = sql;
    this.column = column;
    this.columnName = columnName;
    this.equality = equality;
  }

  /** Returns null for a server that is too old. */
  static @Nullable ChangeLog of(Connection connection, KeyColumn column) throws SQLException {
    if (connection.getMetaData().getDatabaseMajorVersion() < FIRST_VERSION) {
      return null;
    }
    String query =
        "SELECT nspname, relname, attname, "
            + EQUALITY
            + " FROM pg_attribute a JOIN pg_class c ON c.oid = attrelid JOIN pg_namespace n ON n.oid = relnamespace"
            + " WHERE attrelid = to_regclass(?) AND attname = (parse_ident(?))[1]::name";
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      statement.setString(1, column.table());
      statement.setString(2, column.name());
      try (ResultSet row = statement.executeQuery()) {
        row.next();
        String name = row.getString(3);
        return new ChangeLog(
            new ChangeLogSql(row.getString(1), row.getString(2), name, column.isBinary()),
            column,
            name,
            row.getString(4));
      }
    }
  }

  /**
   * Starts a query that has {@code tables}, the table and all that inherit from it; {@code
   * key_column}; and {@code log_table}. Their names are looked up each time it runs.
   */
  String withCatalog() {
    return oneLine(
        """
        WITH RECURSIVE tables(id, link) AS (
          SELECT to_regclass(%1$s)::oid, ''
          UNION ALL SELECT inhrelid, i.xmin::text FROM tables JOIN pg_inherits i ON inhparent = id),
        key_column AS (SELECT xmin, * FROM pg_attribute WHERE attrelid = to_regclass(%1$s) AND attname = %2$s),
        log_table(id) AS (SELECT to_regclass(%3$s)::oid)
        """,
        literal(column.table()), literal(columnName), literal(sql.log));
  }

  /** Does nothing if the log is whole, so that it takes no lock and causes no rebuild. */
  void install(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("SELECT pg_advisory_xact_lock(hashtext(" + literal(sql.log) + "))");
      refuseUnsuitable(statement);
      if (fault(statement) != null) {
        boolean wasPublished = isPublished(statement);
        statement.execute(ChangeLogSql.script(sql.install()));
        if (!wasPublished && isPublished(statement)) {
          throw new SQLException(
              "a publication would include the change log of "
                  + column
                  + ", and a subscriber that lacks that table stops; run changeLogSql() on any subscribers, and then here");
        }
      }
    }
    connection.commit();
  }

  private boolean isPublished(Statement statement) throws SQLException {
    String query =
        "SELECT pubname FROM pg_publication_tables, log_table WHERE format('%I.%I', schemaname, tablename) = "
            + "(SELECT format('%I.%I', nspname, relname) FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = id)";
    return !texts(statement, withCatalog() + query, 1).isEmpty();
  }

  /** Returns what is wrong with the log, or null. It throws if the column cannot have one. */
  @Nullable Fault check(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      refuseUnsuitable(statement);
      return fault(statement);
    }
  }

  private void refuseUnsuitable(Statement statement) throws SQLException {
    String reasons =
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
          FROM key_column a WHERE %s <> %s""";
    List<String> found =
        texts(statement, withCatalog() + oneLine(reasons, EQUALITY, literal(equality)), 1);
    if (!found.isEmpty()) {
      throw new SQLException(column + " cannot be followed: " + found.get(0));
    }
  }

  private @Nullable Fault fault(Statement statement) throws SQLException {
    // A table can have the triggers, but for a column that has since given its name to another.
    String usesKey =
        """
        (link <> '' OR EXISTS (SELECT FROM pg_depend, key_column WHERE classid = 'pg_trigger'::regclass
          AND objid = t.oid AND refobjid = attrelid AND refobjsubid = attnum))""";
    String query =
        String.join(
            " UNION ",
            states(sql.onInsert(), "tables", "true"),
            states(sql.onUpdate(), "tables", usesKey),
            states(
                sql.onLogDelete(),
                "log_table",
                "NOT (SELECT relrowsecurity FROM pg_class WHERE oid = id)"));
    List<String> states = texts(statement, withCatalog() + query, 1);
    String log = "the change log of " + column;
    if (states.contains("missing")) {
      return new Fault(log + " is not installed, not whole, or has another owner" + INSTALL, false);
    } else if (states.contains("D") || states.contains("R")) {
      return new Fault(
          log + " has a disabled trigger; enable it" + INSTALL.replace(";", ", or"), false);
    }
    return states.contains("O")
        ? new Fault(log + " has a trigger that is not ENABLE ALWAYS" + INSTALL, true)
        : null;
  }

  /** Returns a query for the trigger's {@code tgenabled} on each table, or else "missing". */
  private static String states(ChangeLogSql.Trigger trigger, String tables, String condition) {
    return oneLine(
        """
        SELECT coalesce((SELECT tgenabled::text FROM pg_trigger t JOIN pg_proc p ON p.oid = tgfoid
          WHERE tgrelid = id AND tgname = %s AND tgtype = %s AND prosrc = %s AND %s
            AND proowner = ALL (SELECT relowner FROM pg_class c WHERE c.oid IN (SELECT id FROM tables WHERE link = '' UNION TABLE log_table))), 'missing') FROM %s""",
        literal(trigger.name()),
        Integer.toString(trigger.type()),
        literal(trigger.body()),
        condition,
        tables);
  }

  /**
   * Undoes the one effect of ENABLE TRIGGER ALL that nobody means. It needs the table's owner, and
   * writers wait while it does.
   */
  void enableAlways(Connection connection, Duration maxWait) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET LOCAL lock_timeout = " + maxWait.toMillis());
      statement.execute(ChangeLogSql.script(sql.enableAlways()));
    }
    connection.commit();
  }

  /** Deletes some expired rows, and tells whether there may be more. */
  boolean prune(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET LOCAL synchronous_commit = off");
      int rows = Integer.parseInt(texts(statement, "SELECT " + sql.log + "_prune()", 1).get(0));
      connection.commit();
      return rows == ChangeLogSql.PRUNED_AT_ONCE;
    }
  }
}
