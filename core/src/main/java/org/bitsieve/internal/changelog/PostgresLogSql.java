package org.bitsieve.internal.changelog;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bitsieve.internal.scan.KeyColumn;
import org.bitsieve.key.KeyHasher;

/**
 * The PostgreSQL objects that log one column's new keys; docs/format.md describes them. Users keep
 * this text in their migrations, so a later release must still accept these names and bodies.
 */
final class PostgresLogSql {
  /*
   * Each statement is one line with no dollar quotes, because some migration tools split a script
   * at semicolons. Row triggers are used because only they are inherited by partitions.
   */

  static final int PRUNE_LIMIT = 10_000;
  private static final int MAX_READABLE_NAME = 36;
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{('?)(\\w+)\\1}");

  /**
   * A renamed column or log, or a new owner, must not fail the writer; a null in the log tells
   * readers to rebuild. About one key in 1,000 prunes. Setting the search path would cost 40% more,
   * so every name and operator is qualified instead: the function has its owner's rights.
   */
  private static final String WRITE_BODY =
      """
      DECLARE k pg_catalog.text;
      BEGIN
        BEGIN
          k := {newKey};
          IF k IS NULL OR pg_catalog.to_regclass({'log'}) IS NULL THEN RETURN NULL; END IF;
        EXCEPTION WHEN insufficient_privilege THEN RETURN NULL;
        WHEN OTHERS THEN
          IF pg_catalog.to_regclass({'log'}) IS NULL THEN RETURN NULL; END IF;
        END;
        INSERT INTO {log} VALUES (pg_catalog.pg_current_xact_id(), pg_catalog.statement_timestamp(), k);
        IF (pg_catalog.hashtext(k) OPERATOR(pg_catalog.>) 2143000000) IS NOT FALSE THEN PERFORM {log}_prune(); END IF;
        RETURN NULL;
      END""";

  /** Ids from the future came with a dump of another server, and mean nothing here. */
  private static final String MARK_BODY =
      """
      BEGIN
        INSERT INTO {log} SELECT '0', statement_timestamp(), id::text
        FROM (SELECT CASE xid WHEN '0' THEN key::xid8 ELSE xid END AS id FROM deleted) ids
        WHERE id <= greatest(pg_snapshot_xmax(pg_current_snapshot()), pg_current_xact_id())
        ORDER BY id DESC LIMIT 1;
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
   * Whoever may attach a trigger function to a table of their own can run a cast of their own with
   * its owner's rights. So only the table's owner may, who needs to for each new partition.
   */
  private static final String SET_OWNER =
      """
      DECLARE who text := (SELECT relowner::regrole FROM pg_class WHERE oid = {'table'}::regclass); f record;
      BEGIN
        EXECUTE format('ALTER TABLE %s OWNER TO %s', {'log'}, who);
        FOR f IN SELECT unnest(ARRAY['_mark()', '_prune()', '_write()']) AS suffix LOOP
          EXECUTE format('ALTER FUNCTION %s%s OWNER TO %s', {'log'}, f.suffix, who);
        END LOOP;
        FOR f IN SELECT oid::regprocedure AS name, coalesce(nullif(grantee, 0)::regrole::text, 'PUBLIC') AS other
            FROM pg_proc, aclexplode(coalesce(proacl, acldefault('f', proowner)))
            WHERE oid IN (to_regprocedure({'log'} || '_mark()'), to_regprocedure({'log'} || '_write()')) AND grantee <> proowner LOOP
          EXECUTE format('REVOKE ALL ON FUNCTION %s FROM %s', f.name, f.other);
        END LOOP;
      END""";

  /**
   * Writers lock the table and then the log, so a script that did otherwise would deadlock with
   * them. All who use the table wait behind it, so it does not wait long.
   */
  private static final String LOCK_TABLE =
      """
      DECLARE former text := current_setting('lock_timeout');
      BEGIN
        PERFORM set_config('lock_timeout', '5s', true);
        IF to_regclass({'table'}) IS NOT NULL THEN LOCK TABLE {table}; END IF;
        PERFORM set_config('lock_timeout', former, true);
      END""";

  /** Without this, a session whose {@code session_replication_role} is replica skips a trigger. */
  static final String ENABLE_ALWAYS =
      """
      ALTER TABLE {table} ENABLE ALWAYS TRIGGER {name}_insert, ENABLE ALWAYS TRIGGER {name}_update;
      ALTER TABLE {log} ENABLE ALWAYS TRIGGER {name}_delete;
      """;

  /** Without the replica identity, a publication of all tables would forbid pruning. */
  static final String INSTALL =
      """
      DO {'lockTable'};
      CREATE TABLE IF NOT EXISTS {log} (xid xid8 NOT NULL, at timestamptz NOT NULL, key text);
      CREATE INDEX IF NOT EXISTS {name}_xid ON {log} (xid);
      ALTER TABLE {log} REPLICA IDENTITY FULL;
      CREATE OR REPLACE FUNCTION {log}_mark() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
        SET search_path = pg_catalog, pg_temp AS {'markBody'};
      CREATE OR REPLACE FUNCTION {log}_prune() RETURNS integer LANGUAGE plpgsql SECURITY DEFINER
        SET search_path = pg_catalog, pg_temp SET lock_timeout = 1 SET enable_seqscan = off AS {'pruneBody'};
      CREATE OR REPLACE FUNCTION {log}_write() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS {'writeBody'};
      DO {'setOwner'};
      DROP TRIGGER IF EXISTS {name}_delete ON {log};
      CREATE TRIGGER {name}_delete AFTER DELETE ON {log} REFERENCING OLD TABLE AS deleted
        FOR EACH STATEMENT EXECUTE FUNCTION {log}_mark();
      DROP TRIGGER IF EXISTS {name}_insert ON {table};
      CREATE TRIGGER {name}_insert AFTER INSERT ON {table} FOR EACH ROW EXECUTE FUNCTION {log}_write();
      DROP TRIGGER IF EXISTS {name}_update ON {table};
      CREATE TRIGGER {name}_update AFTER UPDATE ON {table} FOR EACH ROW
        WHEN (OLD.{column}::text COLLATE "C" IS DISTINCT FROM NEW.{column}::text COLLATE "C")
        EXECUTE FUNCTION {log}_write();
      """
          + ENABLE_ALWAYS;

  static final String UNINSTALL =
      """
      DO {'lockTable'};
      DROP FUNCTION IF EXISTS {log}_write(), {log}_prune(), {log}_mark() CASCADE;
      DROP TABLE IF EXISTS {log};
      """;

  private final Map<String, String> values = new HashMap<>();

  /** The names are as the catalog has them. */
  PostgresLogSql(KeyColumn key, String schema, String table, String column, String equality) {
    String readable = (table + "_" + column).toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
    String prefix = readable.substring(0, Math.min(readable.length(), MAX_READABLE_NAME));
    int hash = (int) KeyHasher.DEFAULT.withSeed(0).hash(table + "\0" + column);
    values.put("name", "bitsieve_" + prefix + "_" + HexFormat.of().toHexDigits(hash));
    values.put("log", identifier(schema) + expand(".{name}"));
    values.put("table", identifier(schema) + "." + identifier(table));
    values.put("column", identifier(column));
    values.put("givenTable", key.table);
    values.put("columnName", column);
    values.put("equality", equality);
    values.put("pruneLimit", Integer.toString(PRUNE_LIMIT));
    String newKey =
        key.isBinary() ? "pg_catalog.encode(NEW.{column}, 'hex')" : "NEW.{column}::pg_catalog.text";
    values.put("newKey", expand(newKey));
    values.put("writeBody", expand(WRITE_BODY));
    values.put("markBody", expand(MARK_BODY));
    values.put("pruneBody", expand(PRUNE_BODY));
    values.put("setOwner", expand(SET_OWNER));
    values.put("lockTable", expand(LOCK_TABLE));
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
              return Matcher.quoteReplacement(found.group(1).isEmpty() ? value : literal(value));
            });
  }

  /** Expands a template of several statements, each to a line of its own. */
  String script(String template) {
    return Stream.of(template.split(";\n")).map(one -> expand(one) + ";\n").collect(joining());
  }

  private static String identifier(String name) {
    return KeyColumn.quote(name, "\"");
  }

  private static String literal(String text) {
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }
}
