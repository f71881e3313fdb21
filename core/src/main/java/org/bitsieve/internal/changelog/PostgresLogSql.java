package org.bitsieve.internal.changelog;

import static java.util.stream.Collectors.joining;
import static org.bitsieve.internal.scan.PostgresColumns.identifier;
import static org.bitsieve.internal.scan.PostgresColumns.nameArray;
import static org.bitsieve.internal.scan.PostgresColumns.text;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bitsieve.internal.scan.Column;
import org.bitsieve.key.KeyHasher;

/**
 * The PostgreSQL objects that log a table's new keys; docs/format.md describes them. Users keep
 * this text in their migrations, so a later release must accept or upgrade what it makes.
 */
final class PostgresLogSql {
  /*
   * A script is one line with no dollar quotes, because some migration tools split a script at
   * semicolons. Row triggers are used because only they are inherited by partitions. Nothing here
   * may depend on the key's column in the catalog, as a trigger's WHEN would: that blocks migrations.
   */

  static final int PRUNE_LIMIT = 10_000;
  private static final int MAX_READABLE_NAME = 36;
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{('?)(\\w+)\\1}");

  /*
   * It has its owner's rights, and anyone may be able to attach it to a table. So it serves one table
   * only, and runs no cast of the key's type. Setting the search path would cost 40% more, so every
   * name and operator is qualified instead.
   *
   * A session's plan fails once the key's type has changed, and a dynamic query then takes over.
   *
   * It neither fails nor waits for the log: a migration that holds that may want the table next. It
   * counts a gap instead. If it may not do even that, or the log has got a fourth column, the catalog shows
   * why. The insert is outside the
   * handlers, where each row would take a transaction id. About one key in 1,000 prunes.
   */
  private static final String WRITE_BODY =
      """
      DECLARE k pg_catalog.text; o pg_catalog.text;
      BEGIN
        BEGIN
          IF TG_RELID OPERATOR(pg_catalog.<>) {'table'}::pg_catalog.regclass THEN
            IF NOT EXISTS (SELECT FROM pg_catalog.pg_partition_ancestors(TG_RELID) a
                WHERE a.relid OPERATOR(pg_catalog.=) {'table'}::pg_catalog.regclass) THEN
              RETURN NULL;
            END IF;
          END IF;
          BEGIN
            k := {newKey};
            IF TG_OP OPERATOR(pg_catalog.=) 'UPDATE' THEN o := {oldKey}; END IF;
          EXCEPTION WHEN datatype_mismatch THEN
            EXECUTE {'selectKeys'} INTO k, o USING NEW, OLD;
          END;
          IF k IS NULL OR k OPERATOR(pg_catalog.=) o THEN RETURN NULL; END IF;
          LOCK TABLE {log} IN ROW EXCLUSIVE MODE NOWAIT;
          IF pg_catalog.row_security_active({'log'}::pg_catalog.regclass)
              OR NOT pg_catalog.has_table_privilege({'log'}::pg_catalog.regclass, 'INSERT')
              OR pg_catalog.has_column_privilege({'log'}::pg_catalog.regclass, 4::pg_catalog.int2, 'INSERT') THEN
            RETURN NULL;
          END IF;
        EXCEPTION WHEN OTHERS THEN
          BEGIN
            PERFORM pg_catalog.nextval({'gaps'}::pg_catalog.text::pg_catalog.regclass);
          EXCEPTION WHEN syntax_error_or_access_rule_violation OR invalid_schema_name THEN NULL;
          END;
          RETURN NULL;
        END;
        INSERT INTO {log} VALUES (pg_catalog.pg_current_xact_id(), pg_catalog.statement_timestamp(), k);
        IF pg_catalog.hashtext(k) OPERATOR(pg_catalog.>) 2143000000 THEN
          BEGIN PERFORM {log}_prune(); EXCEPTION WHEN OTHERS THEN NULL; END;
        END IF;
        RETURN NULL;
      END""";

  /** Ids from the future came with a dump of another server, and mean nothing here. */
  private static final String MARK_BODY =
      """
      BEGIN
        IF TG_RELID = to_regclass({'log'}) THEN
          INSERT INTO {log} SELECT '0', statement_timestamp(), id::text
            FROM (SELECT CASE WHEN xid <> '0' THEN xid WHEN key ~ '^[0-9]{1,18}$' THEN key::xid8 END AS id FROM deleted) ids
            WHERE id <= greatest(pg_snapshot_xmax(pg_current_snapshot()), pg_current_xact_id())
            ORDER BY id DESC LIMIT 1;
        END IF;
        RETURN NULL;
      END""";

  /**
   * It may run in a writer's transaction, so it neither waits nor fails, and does its work once.
   */
  private static final String PRUNE_BODY =
      """
      DECLARE entry record; expired tid[] := '{}';
      BEGIN
        IF current_setting('transaction_isolation') <> 'read committed' OR current_setting('bitsieve.pruned', true) = {'name'}
          THEN RETURN 0; END IF;
        PERFORM set_config('bitsieve.pruned', {'name'}, true);
        FOR entry IN SELECT ctid, at FROM {log}
            WHERE xid > '0' AND xid < pg_snapshot_xmin(pg_current_snapshot()) ORDER BY xid LIMIT {pruneLimit} LOOP
          EXIT WHEN entry.at > statement_timestamp() - interval '10 minutes';
          expired := expired || entry.ctid;
        END LOOP;
        IF expired = '{}' THEN RETURN 0; END IF;
        DELETE FROM {log} WHERE ctid = ANY (expired || ARRAY(SELECT ctid FROM {log} WHERE xid = '0'));
        RETURN cardinality(expired);
      EXCEPTION WHEN OTHERS THEN RETURN 0;
      END""";

  /**
   * Without the replica identity, a publication of all tables would forbid pruning. A vacuum that
   * truncates takes a lock, and so would cause a gap. Without ENABLE ALWAYS, a session whose {@code
   * session_replication_role} is replica skips a trigger.
   */
  private static final String CREATE =
      """
      CREATE TABLE IF NOT EXISTS {log} (xid xid8 NOT NULL, at timestamptz NOT NULL, key text);
      CREATE INDEX IF NOT EXISTS {name}_xid ON {log} (xid);
      ALTER TABLE {log} REPLICA IDENTITY FULL, NO FORCE ROW LEVEL SECURITY, SET (vacuum_truncate = off);
      CREATE SEQUENCE IF NOT EXISTS {gaps};
      CREATE OR REPLACE FUNCTION {log}_mark() RETURNS trigger LANGUAGE plpgsql
        SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS {'markBody'};
      CREATE OR REPLACE FUNCTION {log}_prune() RETURNS integer LANGUAGE plpgsql
        SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = 1 SET enable_seqscan = off AS {'pruneBody'};
      CREATE OR REPLACE FUNCTION {log}_write() RETURNS trigger LANGUAGE plpgsql
        SECURITY DEFINER AS {'writeBody'};
      CREATE TRIGGER {name}_delete AFTER DELETE ON {log} REFERENCING OLD TABLE AS deleted
        FOR EACH STATEMENT EXECUTE FUNCTION {log}_mark();
      CREATE TRIGGER {name}_change AFTER UPDATE ON {log} REFERENCING OLD TABLE AS deleted
        FOR EACH STATEMENT EXECUTE FUNCTION {log}_mark();
      CREATE TRIGGER {name}_insert AFTER INSERT ON {table} FOR EACH ROW EXECUTE FUNCTION {log}_write();
      CREATE TRIGGER {name}_update AFTER UPDATE ON {table} FOR EACH ROW EXECUTE FUNCTION {log}_write();
      ALTER TABLE {table} ENABLE ALWAYS TRIGGER {name}_insert, ENABLE ALWAYS TRIGGER {name}_update;
      ALTER TABLE {log} ENABLE ALWAYS TRIGGER {name}_delete, ENABLE ALWAYS TRIGGER {name}_change""";

  /** The log's objects in every generation, in the order in which they are dropped. */
  private static final String OBJECTS =
      """
      (SELECT 'FUNCTION' AS kind, oid::regprocedure::text AS object, proowner AS owner,
            substring(proname FROM '^({base}[0-9]*)_(?:write|mark|prune)$') AS generation
          FROM pg_proc WHERE pronamespace = to_regnamespace({'schema'}) AND proname ~ '^{base}'
        UNION ALL SELECT CASE relkind WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END, oid::regclass::text, relowner,
            substring(relname FROM '^({base}[0-9]*)(?:_gaps)?$')
          FROM pg_class WHERE relnamespace = to_regnamespace({'schema'}) AND relname ~ '^{base}') objects""";

  /** The triggers of every generation, also on a table that has since been renamed. */
  private static final String TRIGGERS =
      """
      pg_trigger WHERE tgparentid = 0 AND tgname ~ '^{base}[0-9]*_'
        AND tgfoid IN (SELECT oid FROM pg_proc WHERE pronamespace = to_regnamespace({'schema'}))
        AND (tgrelid = to_regclass({'table'}) OR pg_has_role((SELECT relowner FROM pg_class WHERE oid = tgrelid), 'USAGE'))""";

  /**
   * Whether the log has got more than it was made with, as from a script that alters every table.
   */
  private static final String IS_ALTERED =
      """
      (log.relnatts <> 3 OR log.relchecks > 0 OR EXISTS (SELECT FROM pg_rewrite WHERE ev_class = log.oid)
        OR EXISTS (SELECT FROM pg_index WHERE indrelid = log.oid AND indisunique)
        OR EXISTS (SELECT FROM pg_trigger WHERE tgrelid = log.oid AND tgname !~ '^{base}'))""";

  /** Those who may read the log, but not the column. */
  private static final String OTHER_READERS =
      """
      (SELECT grantee, grantor FROM aclexplode(log.relacl) WHERE privilege_type = 'SELECT' AND grantee <> log.relowner
        AND NOT {mayRead})""";

  /**
   * Drops all that this role may, except the generation named by {@code kept}. Writers lock the
   * table before the log, and so must this. All of the table's partitions share one wait.
   */
  private static final String DROP =
      """
      FOR r IN SELECT id::regclass, EXISTS (SELECT FROM {triggers}) AS drops FROM (
            SELECT to_regclass({'table'}), 0 UNION SELECT relid, level FROM pg_partition_tree(to_regclass({'table'}))
          ) tree(id, level) WHERE id IS NOT NULL ORDER BY level LOOP
        EXECUTE format('LOCK TABLE ONLY %s IN %s EXCLUSIVE MODE', r.id, CASE WHEN r.drops THEN 'ACCESS' ELSE 'SHARE ROW' END);
        PERFORM set_config('lock_timeout', greatest(1, extract(epoch FROM deadline - clock_timestamp()) * 1000)::int::text, true);
      END LOOP;
      PERFORM set_config('lock_timeout', '50', true);
      FOR r IN SELECT tgname, tgrelid::regclass AS host FROM {triggers} LOOP
        EXECUTE format('DROP TRIGGER %I ON %s', r.tgname, r.host);
      END LOOP;
      FOR r IN SELECT * FROM {objects} WHERE generation <> kept AND pg_has_role(owner, 'USAGE') LOOP
        EXECUTE format('DROP %s %s CASCADE', r.kind, r.object);
      END LOOP;""";

  /**
   * A new owner of the table cannot replace what the former one still owns, and so makes a further
   * generation, whose names have a number. The log then shows no more than the table does.
   */
  private static final String INSTALL =
      """
      SELECT relowner::regrole::text AS owner, relrowsecurity INTO guarded FROM pg_class WHERE oid = {'table'}::regclass;
      SELECT candidate INTO kept FROM generate_series(0, 999) n, concat({'base'}, nullif(n, 0)) candidate
        WHERE NOT EXISTS (SELECT FROM {objects} WHERE generation = candidate AND NOT pg_has_role(owner, 'USAGE'))
        ORDER BY n LIMIT 1;
      {drop}
      FOR r IN SELECT oid::regclass AS object FROM pg_class log WHERE oid = to_regclass({'schema'} || '.' || kept) AND {isAltered} LOOP
        EXECUTE format('DROP TABLE %s', r.object);
      END LOOP;
      EXECUTE replace({'create'}, {'base'}, kept);
      FOR r IN SELECT * FROM {objects} WHERE generation = kept LOOP
        EXECUTE format('ALTER %s %s OWNER TO %s; GRANT ALL ON %1$s %2$s TO %3$s', r.kind, r.object, guarded.owner);
      END LOOP;
      kept := {'schema'} || '.' || kept;
      EXECUTE format('GRANT SELECT ON %s_gaps TO PUBLIC; ALTER TABLE %1$s %s ROW LEVEL SECURITY',
        kept, CASE WHEN guarded.relrowsecurity THEN 'ENABLE' ELSE 'DISABLE' END);
      FOR r IN SELECT others.*, log.relowner FROM pg_class log, LATERAL {otherReaders} others WHERE log.oid = kept::regclass LOOP
        IF r.grantor <> r.relowner THEN
          EXECUTE format('REVOKE GRANT OPTION FOR ALL ON %s FROM %s CASCADE', kept, r.grantor::regrole);
        END IF;
        EXECUTE format('REVOKE ALL ON %s FROM %s CASCADE', kept, coalesce(nullif(r.grantee, 0)::regrole::text, 'PUBLIC'));
      END LOOP;""";

  /** All who use the table wait behind a statement that waits for its lock, so none waits long. */
  private static final String WITH_RETRIES =
      """
      DECLARE former text := current_setting('lock_timeout'); kept text := ''; deadline timestamptz; r record; guarded record;
      BEGIN
        FOR try IN 1..{tries} LOOP
          BEGIN
            PERFORM set_config('lock_timeout', '100', true);
            deadline := clock_timestamp() + interval '100 ms';
            {steps}
            EXIT;
          EXCEPTION WHEN lock_not_available THEN
            IF try = {tries} THEN RAISE; END IF;
            PERFORM pg_sleep(0.2);
          END;
        END LOOP;
        PERFORM set_config('lock_timeout', former, true);
      END""";

  /** The names as the catalog has them, and what decides which values of the column are equal. */
  record Names(String schema, String table, List<Column> columns, String equality) {}

  private final Map<String, String> values = new HashMap<>();

  /** The generation is the number in the objects' names; the first has none. */
  PostgresLogSql(Names key, String generation) {
    List<String> columns = key.columns.stream().map(Column::name).toList();
    String readable =
        (key.table + "_" + String.join("_", columns))
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]", "_");
    String prefix = readable.substring(0, Math.min(readable.length(), MAX_READABLE_NAME));
    int hash =
        (int) KeyHasher.DEFAULT.withSeed(0).hash(key.table + "\0" + String.join("\0", columns));
    values.put("base", "bitsieve_" + prefix + "_" + HexFormat.of().toHexDigits(hash));
    values.put("name", expand("{base}") + generation);
    values.put("schema", identifier(key.schema));
    values.put("table", identifier(key.schema) + "." + identifier(key.table));
    values.put("columnNames", nameArray(columns));
    String privileges =
        columns.stream()
            .map(
                name ->
                    expand("has_column_privilege(grantee, {'table'}, ")
                        + text(name)
                        + ", 'SELECT')")
            .collect(joining(" AND "));
    values.put("mayRead", columns.size() == 1 ? privileges : "(" + privileges + ")");
    values.put("equality", key.equality);
    values.put("pruneLimit", Integer.toString(PRUNE_LIMIT));
    values.put("newKey", key(key.columns, "NEW"));
    values.put("oldKey", key(key.columns, "OLD"));
    values.put(
        "selectKeys", "SELECT " + key(key.columns, "($1)") + ", " + key(key.columns, "($2)"));
    define("log", "{schema}.{name}");
    define("gaps", "{log}_gaps");
    define("writeBody", WRITE_BODY);
    define("markBody", MARK_BODY);
    define("pruneBody", PRUNE_BODY);
    define("create", CREATE);
    define("objects", OBJECTS);
    define("triggers", TRIGGERS);
    define("isAltered", IS_ALTERED);
    define("otherReaders", OTHER_READERS);
    define("drop", DROP);
  }

  /** The parts of a key of several columns are in hexadecimal, with commas between them. */
  private static String key(List<Column> columns, String row) {
    List<String> present = new ArrayList<>();
    List<String> parts = new ArrayList<>();
    for (Column column : columns) {
      String value = row + "." + column.quoted();
      String text = "pg_catalog.format('%s', " + value + ")";
      String bytes =
          column.isBinary()
              ? text + "::pg_catalog.bytea"
              : "pg_catalog.convert_to(" + text + ", 'UTF8')";
      present.add(value + " IS NOT NULL");
      parts.add(
          column.isBinary() || columns.size() > 1
              ? "pg_catalog.encode(" + bytes + ", 'hex')"
              : text);
    }
    return "CASE WHEN %s THEN %s END"
        .formatted(
            String.join(" AND ", present),
            parts.size() == 1
                ? parts.get(0)
                : "pg_catalog.concat_ws(',', " + String.join(", ", parts) + ")");
  }

  private void define(String name, String template) {
    values.put(name, expand(template));
  }

  /**
   * Joins a template's lines. Then it replaces each {@code {x}} by that value, and {@code {'x'}} by
   * the value as a string literal. Braces and line breaks within a value stay as they are.
   */
  String expand(String template) {
    return PLACEHOLDER
        .matcher(template.replaceAll("\\s*\\n\\s*", " "))
        .replaceAll(
            found -> {
              String value = Objects.requireNonNull(values.get(found.group(2)), found.group());
              return Matcher.quoteReplacement(found.group(1).isEmpty() ? value : text(value));
            });
  }

  /** Only the first generation has the scripts. */
  String install(int tries) {
    return script(INSTALL, tries);
  }

  String uninstall(int tries) {
    return script(DROP, tries);
  }

  private String script(String steps, int tries) {
    String block = WITH_RETRIES.replace("{steps}", steps).replace("{tries}", "" + tries);
    return "DO " + text(expand(block)) + ";\n";
  }
}
