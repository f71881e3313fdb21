package org.bitsieve.internal.changelog;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.bitsieve.internal.scan.Session;

/**
 * The rows of PostgreSQL's catalog that a change log depends on. Any change to such a row gives it
 * a new xmin, so a trigger that was disabled and enabled again still shows.
 *
 * @param essence differs after any change that could hide a key
 * @param expression SQL that cheaply gives the xmins of these rows, and of some that matter less
 * @param xmins what that gives while none of them has changed
 */
record CatalogWatch(List<String> essence, String expression, List<String> xmins) {
  /*
   * A table's own row changes with each new column, so it is only watched: it changes along with its
   * type's row, which has its name, schema and owner. Rows are found by their places, except where a
   * further row would matter too.
   */
  private static final String ROWS =
      """
      , relations(id) AS (SELECT id FROM tables UNION ALL SELECT oid FROM log),
      parts(catalog, by, value, xmin, is_essential) AS (
        SELECT 'pg_class', 'ctid', ctid::text, xmin, oid NOT IN (SELECT id FROM tables) FROM pg_class
          WHERE oid IN (SELECT id FROM relations UNION ALL SELECT to_regclass({'gaps'}))
        UNION ALL SELECT '', '', t.oid::text, t.xmin, true FROM pg_type t, guarded WHERE t.oid = reltype
        UNION ALL SELECT 'pg_attribute', 'ctid', tid::text, version, true FROM key_column
        UNION ALL SELECT 'pg_namespace', 'ctid', ctid::text, xmin, true FROM pg_namespace WHERE oid = to_regnamespace({'schema'})
        UNION ALL SELECT 'pg_auth_members', 'ctid', m.ctid::text, m.xmin, true FROM pg_auth_members m, guarded WHERE member = relowner
        UNION ALL SELECT 'pg_proc', 'ctid', ctid::text, xmin, true FROM pg_proc
          WHERE oid IN (SELECT tgfoid FROM pg_trigger, relations WHERE tgrelid = id AND tgname ~ '^{name}_')
        UNION ALL SELECT 'pg_trigger', 'tgrelid', id::text, t.xmin, tgname ~ '^{name}_' OR id = (SELECT oid FROM log)
          FROM relations LEFT JOIN pg_trigger t ON tgrelid = id
        UNION ALL SELECT 'pg_inherits', 'inhparent', id::text, i.xmin, i.xmin IS NOT NULL
          FROM tables JOIN pg_class c ON c.oid = id LEFT JOIN pg_inherits i ON inhparent = id WHERE relhassubclass)
      SELECT catalog, by, value, xmin, is_essential::int FROM parts""";

  static CatalogWatch read(Session session, PostgresLogSql sql) throws SQLException {
    List<List<String>> rows = session.rows(sql.expand(PostgresLog.WITH_CATALOG + ROWS));
    List<String> essence =
        rows.stream()
            .filter(row -> row.get(4).equals("1"))
            // A row's place changes when its catalog is vacuumed in full.
            .map(
                row ->
                    row.get(0) + row.get(3) + (row.get(1).equals("ctid") ? "" : ":" + row.get(2)))
            .sorted()
            .toList();
    List<List<String>> watched = rows.stream().filter(row -> !row.get(0).isEmpty()).toList();
    Map<String, Set<String>> values =
        watched.stream()
            .collect(
                groupingBy(
                    row -> row.get(0) + " WHERE " + row.get(1),
                    TreeMap::new,
                    mapping(row -> '"' + row.get(2) + '"', toCollection(TreeSet::new))));
    String expression =
        values.entrySet().stream()
            .map(
                part ->
                    "ARRAY(SELECT xmin FROM pg_catalog.%s = ANY ('{%s}'))"
                        .formatted(part.getKey(), String.join(",", part.getValue())))
            .collect(joining(", "));
    return new CatalogWatch(essence, expression, sorted(watched.stream().map(row -> row.get(3))));
  }

  /** Tells whether a text that joins the expression's values shows no change. */
  boolean matches(String found) {
    return sorted(Stream.of(found.split("[{},]"))).equals(xmins);
  }

  private static List<String> sorted(Stream<String> xmins) {
    return xmins.filter(xmin -> !xmin.isEmpty()).sorted().toList();
  }
}
