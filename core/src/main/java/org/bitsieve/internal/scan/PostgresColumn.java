package org.bitsieve.internal.scan;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;

/** A column in PostgreSQL. */
public final class PostgresColumn extends KeyColumn {
  public static final String LOCK_NOT_AVAILABLE = "55P03";

  private static final long FIRST_POLL_MILLIS = 20;
  private static final long MAX_POLL_MILLIS = 2000;
  private static final String READ_COMMITTED = "SET TRANSACTION ISOLATION LEVEL READ COMMITTED";

  /** The search path, with temporary tables last instead of first. */
  private static final String PATH =
      "SELECT array_to_string(ARRAY(SELECT quote_ident(s) FROM unnest(current_schemas(false)) s WHERE s !~ '^pg_temp') || 'pg_temp'::text, ', ')";

  private static final String THIS_DATABASE =
      "database = (SELECT oid FROM pg_database WHERE datname = current_database())";

  /**
   * Planning a query locks every table that it reads, also partitions and those behind a view. So
   * the transaction's own locks name them.
   */
  private static final String TABLES_READ =
      "SELECT relation FROM pg_locks WHERE pid = pg_backend_pid() AND relation >= 16384";

  private final String setup;
  private final String databaseName;
  private final String typeName;
  private final boolean isEnum;

  private PostgresColumn(
      DataSource database, Session session, String table, String name, String setup)
      throws SQLException {
    super(database, session, table, name);
    this.setup = setup;
    // Beside a null, a domain becomes its base type.
    List<String> row =
        session
            .rows(
                "SELECT typname, typtype, current_database() || ' of ' || system_identifier FROM pg_type t, pg_control_system()"
                    + (" WHERE t.oid = pg_typeof(coalesce((" + selectNone + "), NULL))"))
            .get(0);
    typeName = row.get(0);
    isEnum = row.get(1).equals("e");
    databaseName = row.get(2);
  }

  static PostgresColumn find(DataSource database, Session session, String table, String name)
      throws SQLException {
    String setup = READ_COMMITTED + "; SET LOCAL search_path = " + session.texts(PATH).get(0);
    session.begin(setup);
    List<String> found =
        session
            .rows(
                "SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = "
                    + (text(quoteParts(table, "\"")) + "::regclass"))
            .get(0);
    String qualified = identifier(found.get(0)) + "." + identifier(found.get(1));
    return new PostgresColumn(database, session, qualified, identifier(name), setup);
  }

  public static String identifier(String name) {
    return quote(name, "\"");
  }

  /** Returns a string literal that means the same under every setting. */
  public static String text(String text) {
    return (text.contains("\\") ? "E" : "") + quote(text.replace("\\", "\\\\"), "'");
  }

  /** Begins a transaction that reads what is committed, and finds names as the first one did. */
  public void begin(Session session) throws SQLException {
    session.begin(setup);
  }

  private void lockTable(Session session, String settings) throws SQLException {
    session.begin(setup + "; SET LOCAL lock_timeout = 100; " + settings + selectNone);
  }

  @Override
  public boolean isLockTimeout(SQLException failure) {
    return LOCK_NOT_AVAILABLE.equals(failure.getSQLState());
  }

  @Override
  public String databaseName() {
    return databaseName;
  }

  @Override
  public long estimate() throws SQLException {
    return Long.parseLong(
        askOfTables(
                "SELECT coalesce(sum(greatest(reltuples, pg_stat_get_live_tuples(oid))), 0)::bigint FROM pg_class"
                    + (" WHERE relkind IN ('r', 'm') AND oid IN (" + TABLES_READ + ")"))
            .get(0));
  }

  /** Runs a query in which {@link #TABLES_READ} names the tables behind this column. */
  private List<String> askOfTables(String query) throws SQLException {
    return inTurn(
        session -> {
          lockTable(session, "");
          return session.texts(query);
        });
  }

  @Override
  String beginPage(Session session, boolean isFirst, boolean uncommitted) throws SQLException {
    // With row security off, a query that a policy would filter fails.
    lockTable(
        session,
        "SET LOCAL row_security = off; SET LOCAL enable_sort = off; SET LOCAL jit = off; ");
    String isSubscribed =
        " OR EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid IN (" + TABLES_READ + "))";
    List<String> version =
        session.texts(
            "SELECT concat_ws(':', attrelid, attnum, atttypid, attcollation, extract(epoch FROM pg_postmaster_start_time())) FROM pg_attribute"
                + (" WHERE attrelid = " + text(table) + "::regclass")
                + (" AND attname = (parse_ident(" + text(name) + "))[1]::name")
                + (" AND NOT (pg_is_in_recovery()" + (isFirst ? isSubscribed : "") + ")"));
    if (version.isEmpty()) {
      throw replicaError();
    }
    return version.get(0);
  }

  @Override
  boolean usesIndex(Session session, String page, boolean isFirst) throws SQLException {
    List<String> plan = session.texts("EXPLAIN (COSTS OFF) " + page);
    return plan.stream().noneMatch(line -> line.endsWith("->  Sort"))
        && (isFirst || plan.stream().anyMatch(line -> line.matches("(?s) *Index Cond: .* > .*")));
  }

  @Override
  String literal(Object key) {
    return text(key instanceof byte[] raw ? "\\x" + HexFormat.of().formatHex(raw) : (String) key);
  }

  /** It gives up as soon as a migration waits for it, since all else would then wait too. */
  @Override
  void stream(Session session, String query, Consumer<Object> sink) throws SQLException {
    String waiting =
        "SELECT 1 FROM pg_locks WHERE NOT granted AND mode = 'AccessExclusiveLock' AND %s AND relation IN (%s)"
            .formatted(THIS_DATABASE, TABLES_READ);
    try (Statement statement = session.statement()) {
      statement.setFetchSize(FETCH_ROWS);
      try (ResultSet rows = statement.executeQuery(query)) {
        for (long row = 1; rows.next(); row++) {
          takeKey(rows, sink);
          if (row % FETCH_ROWS == 0 && !session.texts(waiting).isEmpty()) {
            throw new SQLException("the scan of " + this + " gave way to a change of the table");
          }
        }
      }
    }
  }

  /**
   * Waits for the transactions that have written to the table, as CREATE INDEX CONCURRENTLY does.
   */
  @Override
  public void scanUncommitted(String conditions, Consumer<Object> sink)
      throws SQLException, InterruptedException {
    // Indexes are left out, because a vacuum takes this lock on them too.
    String open =
        "SELECT virtualtransaction FROM pg_locks JOIN pg_class c ON c.oid = relation"
            + (" WHERE mode = 'RowExclusiveLock' AND granted AND relkind <> 'i' AND "
                + THIS_DATABASE)
            + (" AND relation = ANY ('{" + String.join(",", askOfTables(TABLES_READ)) + "}')");
    List<String> waiting = new ArrayList<>(inTurn(session -> session.texts(open)));
    for (long pause = FIRST_POLL_MILLIS; !waiting.isEmpty(); pause += pause / 2) {
      pause = Math.min(pause, MAX_POLL_MILLIS);
      Thread.sleep(pause);
      waiting.retainAll(inTurn(session -> session.texts(open)));
    }
  }

  @Override
  String typeName() {
    return typeName;
  }

  @Override
  boolean hasKnownSpellings() {
    return isEnum || typeName.matches("int[248]|text|varchar|bpchar|citext|uuid|bytea");
  }

  @Override
  String rankQuery(Session session) throws SQLException {
    // A union with the column gives the probes its collation; citext compares by its type instead.
    String cast =
        typeName.equals("citext")
            ? session.texts("SELECT pg_typeof(coalesce((" + selectNone + "), NULL))").get(0)
            : "text";
    return String.format(
        "SELECT n, dense_rank() OVER (ORDER BY k) FROM (SELECT CAST(%s AS %s) AS k, 0 AS n FROM %s WHERE false"
            + " UNION ALL SELECT CAST(p.k AS %2$s), p.n FROM json_array_elements_text(CAST(? AS json)) WITH ORDINALITY p(k, n)) probes",
        name, cast, table);
  }

  @Override
  boolean comparesTextAsNumber() {
    return false;
  }
}
