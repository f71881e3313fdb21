package org.bitsieve.guard;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.bitsieve.key.KeyHasher;

/**
 * The PostgreSQL objects that log one column's new keys; docs/format.md describes them. Users keep
 * this text in their migrations, so a later release must still accept these names and bodies.
 */
final class ChangeLogSql {
  /*
   * Each statement is one line with no dollar quotes, because some migration tools split a script
   * at semicolons. Row triggers are used because only they are inherited by partitions.
   */

  static final int PRUNED_AT_ONCE = 10_000;
  private static final int MAX_READABLE_NAME = 36;
  private static final String SAFE_PATH = " SET search_path = pg_catalog, pg_temp";

  /**
   * A trigger that must exist.
   *
   * @param type its {@code pg_trigger.tgtype}
   * @param body that of its function
   */
  record Trigger(String name, int type, String body) {}

  private final String table;
  private final String column;
  private final boolean binary;
  private final String name;

  /** The log table's name, quoted for SQL. The functions' names begin with it. */
  final String log;

  /** The names are as the catalog has them. */
  ChangeLogSql(String schema, String table, String column, boolean binary) {
    this.table = identifier(schema) + "." + identifier(table);
    this.column = identifier(column);
    this.binary = binary;
    String readable = (table + "_" + column).toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
    name =
        "bitsieve_"
            + readable.substring(0, Math.min(readable.length(), MAX_READABLE_NAME))
            + "_"
            + HexFormat.of()
                .toHexDigits((int) KeyHasher.DEFAULT.withSeed(0).hash(table + "\0" + column));
    log = identifier(schema) + "." + name;
  }

  private static String identifier(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  static String literal(String text) {
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }

  /** Returns the key that a row of the log stands for. */
  Object key(String logged) {
    return binary ? HexFormat.of().parseHex(logged) : logged;
  }

  Trigger onInsert() {
    return new Trigger(name + "_insert", 5, writeBody());
  }

  Trigger onUpdate() {
    return new Trigger(name + "_update", 17, writeBody());
  }

  Trigger onLogDelete() {
    return new Trigger(name + "_delete", 8, markBody());
  }

  /**
   * A renamed column or log, or a new owner, must not fail the writer; a null in the log tells
   * readers to rebuild. About one key in 1,000 prunes. Setting the search path would cost 40% more,
   * so every name and operator is qualified instead: the function has its owner's rights.
   */
  private String writeBody() {
    return oneLine(
        """
        DECLARE k pg_catalog.text;
        BEGIN
          BEGIN
            k := %3$s;
            IF k IS NULL OR pg_catalog.to_regclass(%2$s) IS NULL THEN RETURN NULL; END IF;
          EXCEPTION WHEN insufficient_privilege THEN RETURN NULL;
          WHEN OTHERS THEN
            IF pg_catalog.to_regclass(%2$s) IS NULL THEN RETURN NULL; END IF;
          END;
          INSERT INTO %1$s VALUES (pg_catalog.pg_current_xact_id(), pg_catalog.statement_timestamp(), k);
          IF (pg_catalog.hashtext(k) OPERATOR(pg_catalog.>) 2143000000) IS NOT FALSE THEN PERFORM %1$s_prune(); END IF;
          RETURN NULL;
        END""",
        log,
        literal(log),
        binary
            ? "pg_catalog.encode(NEW." + column + ", 'hex')"
            : "NEW." + column + "::pg_catalog.text");
  }

  /** Ids from the future came with a dump of another server, and mean nothing here. */
  private String markBody() {
    return oneLine(
        """
        BEGIN
          INSERT INTO %s SELECT '0', statement_timestamp(), id::text
          FROM (SELECT CASE xid WHEN '0' THEN key::xid8 ELSE xid END AS id FROM deleted) ids
          WHERE id <= greatest(pg_snapshot_xmax(pg_current_snapshot()), pg_current_xact_id())
          ORDER BY id DESC LIMIT 1;
          RETURN NULL;
        END""",
        log);
  }

  /**
   * It may run in a writer's transaction, so it neither waits nor fails, and does its work once.
   */
  private String pruneBody() {
    return oneLine(
        """
        DECLARE entry record; expired tid[] := '{}';
        BEGIN
          IF current_setting('transaction_isolation') <> 'read committed' OR current_setting('bitsieve.pruned', true) = %3$s
            THEN RETURN 0; END IF;
          PERFORM set_config('bitsieve.pruned', %3$s, true);
          FOR entry IN SELECT ctid, at FROM %1$s
              WHERE xid > '0' AND xid < pg_snapshot_xmin(pg_current_snapshot()) ORDER BY xid LIMIT %2$s LOOP
            EXIT WHEN entry.at > statement_timestamp() - interval '10 minutes';
            expired := expired || entry.ctid;
          END LOOP;
          IF expired = '{}' THEN RETURN 0; END IF;
          DELETE FROM %1$s WHERE ctid = ANY (expired || ARRAY(SELECT ctid FROM %1$s WHERE xid = '0'));
          RETURN cardinality(expired);
        EXCEPTION WHEN OTHERS THEN RETURN 0;
        END""",
        log, Integer.toString(PRUNED_AT_ONCE), literal(name));
  }

  /** The names are put in afterwards, as they may hold line breaks of their own. */
  static String oneLine(String template, String... names) {
    return String.format(template.replaceAll("\\s*\\n\\s*", " "), (Object[]) names);
  }

  private String function(String suffix, String result, String settings, String body) {
    return "CREATE OR REPLACE FUNCTION "
        + (log + suffix + "() RETURNS " + result)
        + " LANGUAGE plpgsql SECURITY DEFINER"
        + (settings + " AS " + literal(body));
  }

  List<String> install() {
    String changed =
        oneLine(
            "OLD.%1$s::text COLLATE \"C\" IS DISTINCT FROM NEW.%1$s::text COLLATE \"C\"", column);
    String write = " EXECUTE FUNCTION " + log + "_write()";
    List<String> all = new ArrayList<>(List.of(lockTable()));
    all.add(
        "CREATE TABLE IF NOT EXISTS "
            + log
            + " (xid xid8 NOT NULL, at timestamptz NOT NULL, key text)");
    all.add("CREATE INDEX IF NOT EXISTS " + name + "_xid ON " + log + " (xid)");
    // Otherwise a publication of all tables would forbid pruning.
    all.add("ALTER TABLE " + log + " REPLICA IDENTITY FULL");
    all.add(function("_mark", "trigger", SAFE_PATH, markBody()));
    all.add(
        function(
            "_prune",
            "integer",
            SAFE_PATH + " SET lock_timeout = 1 SET enable_seqscan = off",
            pruneBody()));
    all.add(function("_write", "trigger", "", writeBody()));
    all.add("DO " + literal(ownership()));
    all.addAll(
        trigger(
            onLogDelete(),
            "DELETE",
            log,
            " REFERENCING OLD TABLE AS deleted FOR EACH STATEMENT EXECUTE FUNCTION "
                + log
                + "_mark()"));
    all.addAll(trigger(onInsert(), "INSERT", table, " FOR EACH ROW" + write));
    all.addAll(
        trigger(onUpdate(), "UPDATE", table, " FOR EACH ROW WHEN (" + changed + ")" + write));
    all.addAll(enableAlways());
    return all;
  }

  /**
   * Whoever may attach a trigger function to a table of their own can run a cast of their own with
   * its owner's rights. So only the table's owner may, who needs to for each new partition.
   */
  private String ownership() {
    return oneLine(
        """
        DECLARE who text := (SELECT relowner::regrole FROM pg_class WHERE oid = %1$s::regclass); f record;
        BEGIN
          EXECUTE format('ALTER TABLE %%s OWNER TO %%s', %2$s, who);
          FOR f IN SELECT unnest(ARRAY['_mark()', '_prune()', '_write()']) AS suffix LOOP
            EXECUTE format('ALTER FUNCTION %%s%%s OWNER TO %%s', %2$s, f.suffix, who);
          END LOOP;
          FOR f IN SELECT oid::regprocedure AS name, coalesce(nullif(grantee, 0)::regrole::text, 'PUBLIC') AS other
              FROM pg_proc, aclexplode(coalesce(proacl, acldefault('f', proowner)))
              WHERE oid IN (to_regprocedure(%2$s || '_mark()'), to_regprocedure(%2$s || '_write()')) AND grantee <> proowner LOOP
            EXECUTE format('REVOKE ALL ON FUNCTION %%s FROM %%s', f.name, f.other);
          END LOOP;
        END""",
        literal(table), literal(log));
  }

  /**
   * Writers lock the table and then the log, so a script that did otherwise would deadlock with
   * them. All who use the table wait behind it, so it does not wait long.
   */
  private String lockTable() {
    String block =
        """
        DECLARE former text := current_setting('lock_timeout');
        BEGIN
          PERFORM set_config('lock_timeout', '5s', true);
          IF to_regclass(%s) IS NOT NULL THEN LOCK TABLE %s; END IF;
          PERFORM set_config('lock_timeout', former, true);
        END""";
    return "DO " + literal(oneLine(block, literal(table), table));
  }

  private static List<String> trigger(Trigger trigger, String event, String on, String action) {
    return List.of(
        "DROP TRIGGER IF EXISTS " + trigger.name + " ON " + on,
        "CREATE TRIGGER " + trigger.name + " AFTER " + event + " ON " + on + action);
  }

  /** Without this, a session whose {@code session_replication_role} is replica skips a trigger. */
  List<String> enableAlways() {
    String always = " ENABLE ALWAYS TRIGGER ";
    return List.of(
        "ALTER TABLE " + table + always + onInsert().name + "," + always + onUpdate().name,
        "ALTER TABLE " + log + always + onLogDelete().name);
  }

  List<String> uninstall() {
    return List.of(
        lockTable(),
        oneLine("DROP FUNCTION IF EXISTS %1$s_write(), %1$s_prune(), %1$s_mark() CASCADE", log),
        "DROP TABLE IF EXISTS " + log);
  }

  static String script(List<String> statements) {
    return String.join(";\n", statements) + ";\n";
  }
}
