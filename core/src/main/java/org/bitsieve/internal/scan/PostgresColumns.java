package org.bitsieve.internal.scan;

import static java.util.stream.Collectors.joining;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;

/** The columns of a key in PostgreSQL. */
public final class PostgresColumns extends KeyColumns {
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

  private PostgresColumns(
      DataSource database, String table, List<Column> all, String setup, String databaseName) {
    super(database, table, all);
    this.setup = setup;
    this.databaseName = databaseName;
  }

  static PostgresColumns find(
      DataSource database, Session session, String table, List<String> names) throws SQLException {
    String setup = READ_COMMITTED + "; SET LOCAL search_path = " + session.texts(PATH).get(0);
    session.begin(setup);
    List<String> found =
        session
            .rows(
                "SELECT nspname, relname, current_database() || ' of ' || system_identifier"
                    + " FROM pg_control_system(), pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = "
                    + (text(quoteParts(table, "\"")) + "::regclass"))
            .get(0);
    String qualified = identifier(found.get(0)) + "." + identifier(found.get(1));
    List<Column> all = new ArrayList<>();
    for (String name : names) {
      // Beside a null, a domain becomes its base type.
      String value = "coalesce((" + selectNone(identifier(name), qualified) + "), NULL)";
      String type =
          session
              .texts(
                  "SELECT CASE typtype WHEN 'e' THEN 'enum' ELSE typname END FROM pg_type WHERE oid = pg_typeof("
                      + value
                      + ")")
              .get(0);
      all.add(Column.of(session, qualified, name, identifier(name), type, ""));
    }
    return new PostgresColumns(database, qualified, all, setup, found.get(2));
  }

  public static String identifier(String name) {
    return quote(name, "\"");
  }

  /** Returns a string literal that means the same under every setting. */
  public static String text(String text) {
    return (text.contains("\\") ? "E" : "") + quote(text.replace("\\", "\\\\"), "'");
  }

  public static String nameArray(List<String> names) {
    return names.stream().map(PostgresColumns::text).collect(joining(", ", "ARRAY[", "]::name[]"));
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
                + (" AND attname = ANY ("
                    + nameArray(all.stream().map(Column::name).toList())
                    + ")")
                + (" AND NOT (pg_is_in_recovery()"
                    + (isFirst ? isSubscribed : "")
                    + ") ORDER BY 1"));
    if (version.isEmpty()) {
      throw replicaError();
    }
    return version.toString();
  }

  @Override
  boolean usesIndex(Session session, String page, boolean isFirst) throws SQLException {
    List<String> plan = session.texts("EXPLAIN (COSTS OFF) " + page);
    return plan.stream().noneMatch(line -> line.endsWith("->  Sort"))
        && (isFirst || plan.stream().anyMatch(line -> line.matches("(?s) *Index Cond: .* > .*")));
  }

  @Override
  String compare(boolean after, List<?> parts) {
    String values = parts.stream().map(PostgresColumns::literal).collect(joining(", "));
    return "(" + names() + (after ? ") > (" : ") <= (") + values + ")";
  }

  private static String literal(Object key) {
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
  boolean hasKnownSpellings(Column column) {
    return column.typeName().matches("enum|int[248]|text|varchar|bpchar|citext|uuid|bytea");
  }

  /** The query does not name the table, so that it holds no lock on it. */
  @Override
  String rankQuery(Session session, Column column) throws SQLException {
    String value = "(" + selectNone(column.quoted(), table) + ")";
    String probe = "k";
    if (!column.typeName().equals("enum")) {
      List<String> found =
          session
              .rows(
                  "SELECT pg_typeof(coalesce(%1$s, NULL)), pg_collation_for(%1$s)".formatted(value))
              .get(0);
      // citext compares by its type, and the others by their collation.
      probe =
          "CAST(k AS %s) COLLATE %s"
              .formatted(column.typeName().equals("citext") ? found.get(0) : "text", found.get(1));
    }
    session.rollBack();
    return "SELECT n, dense_rank() OVER (ORDER BY "
        + probe
        + ") FROM json_array_elements_text(CAST(? AS json)) WITH ORDINALITY probes(k, n)";
  }

  @Override
  boolean comparesTextAsNumber() {
    return false;
  }
}
