package org.bitsieve.internal.changelog;

import static org.bitsieve.internal.scan.MySqlColumns.text;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bitsieve.internal.scan.Column;
import org.bitsieve.internal.scan.MySqlColumns;
import org.bitsieve.internal.scan.Session;
import org.bitsieve.spi.BinaryLog;
import org.bitsieve.spi.BinaryLog.Position;

/** The binary log of MySQL or MariaDB. This checks that it shows every key of a table, and how. */
final class MySqlLog implements ChangeLog {
  private static final int NO_PRIVILEGE = 1227;

  /** The value that each setting must have, if the server has that setting. */
  private static final Map<String, String> SETTINGS =
      Map.of(
          "binlog_format", "ROW",
          "binlog_row_image", "FULL",
          "binlog_row_value_options", "",
          "log_bin_compress", "OFF",
          "show_gipk_in_create_table_and_information_schema", "ON");

  private static final Pattern CASCADE =
      Pattern.compile("FOREIGN KEY \\((.*?)\\) REFERENCES .* ON UPDATE CASCADE");

  /**
   * MySQL's latin1 is this, with the five unused bytes as the control characters of their values.
   */
  private static final Charset LATIN1 = Charset.forName("windows-1252");

  /** Where a row has the key's parts, and how each becomes what a scan gives. */
  record Layout(BinaryLog.Table table, List<Function<Object, Object>> decoders, long serverId) {}

  final MySqlColumns columns;
  final BinaryLog client;
  private final String showPosition;
  private final String thisTable;

  MySqlLog(Session session, MySqlColumns columns, BinaryLog client) throws SQLException {
    this.columns = columns;
    this.client = client;
    DatabaseMetaData server = session.connection.getMetaData();
    boolean isOld =
        session.texts("SELECT version() LIMIT 1").get(0).contains("MariaDB")
            || 100 * server.getDatabaseMajorVersion() + server.getDatabaseMinorVersion() < 802;
    showPosition = isOld ? "SHOW MASTER STATUS" : "SHOW BINARY LOG STATUS";
    thisTable =
        " WHERE table_schema = "
            + text(columns.schema)
            + " AND table_name = "
            + text(columns.plainTable);
  }

  @Override
  public void install() {}

  @Override
  public String installSql() {
    return "";
  }

  @Override
  public String uninstallSql() {
    return "";
  }

  @Override
  public Reader newReader(Sink sink) {
    return new MySqlLogReader(this, sink);
  }

  /** Returns the end of the log. Every commit that anyone can see lies before it. */
  Position position(Session session) throws SQLException {
    List<List<String>> status;
    try {
      status = session.rows(showPosition);
    } catch (SQLException e) {
      throw e.getErrorCode() == NO_PRIVILEGE ? lacksGrant(session, e) : e;
    }
    if (status.isEmpty()) {
      throw refusal("the binary log is off; restart the server with log_bin and binlog_format=ROW");
    }
    List<String> row = status.get(0);
    boolean isLogged =
        row.get(2).isEmpty()
            ? !lists(row.get(3), columns.schema)
            : lists(row.get(2), columns.schema);
    if (!isLogged) {
      throw refusal("binlog_do_db or binlog_ignore_db leaves its schema out of the binary log");
    }
    return new Position(row.get(0), Long.parseLong(row.get(1)));
  }

  private static boolean lists(String schemas, String schema) {
    return List.of(schemas.split(",", -1)).contains(schema);
  }

  SQLException lacksGrant(Session session, Throwable cause) throws SQLException {
    String user = session.texts("SELECT current_user() LIMIT 1").get(0);
    int at = user.lastIndexOf('@');
    return new SQLException(
        "this user cannot read the binary log; run GRANT REPLICATION CLIENT, REPLICATION SLAVE ON *.* TO %s@%s, and reconnect"
            .formatted(
                MySqlColumns.quote(user.substring(0, at), "`"),
                MySqlColumns.quote(user.substring(at + 1), "`")),
        cause);
  }

  /**
   * Returns what names the server, and when the table was made. A restored dump is not in the log.
   */
  List<String> identity(Session session) throws SQLException {
    return session
        .rows(
            "SELECT concat_ws(':', @@server_id, @@hostname, @@port, @@read_only, @@global.binlog_format),"
                + (" (SELECT max(create_time) FROM information_schema.tables"
                    + thisTable
                    + ") LIMIT 1"))
        .get(0);
  }

  /** Throws if the log may lack a key of the table as it is now. */
  Layout inspect(Session session) throws SQLException {
    List<String> names = new ArrayList<>(SETTINGS.keySet());
    names.addAll(List.of("server_id", "lower_case_table_names", "wsrep_on", "log_slave_updates"));
    Map<String, String> settings = new HashMap<>();
    for (String name : names) {
      // One at a time, as sql_select_limit would cut a list short.
      session
          .rows("SHOW GLOBAL VARIABLES WHERE Variable_name = '" + name + "'")
          .forEach(row -> settings.put(name, row.get(1)));
    }
    for (Map.Entry<String, String> needed : SETTINGS.entrySet()) {
      if (!settings.getOrDefault(needed.getKey(), needed.getValue()).equals(needed.getValue())) {
        throw refusal(
            "run SET GLOBAL %s = '%s', put that in the server's settings, and let writers reconnect"
                .formatted(needed.getKey(), needed.getValue()));
      }
    }
    if ("ON".equals(settings.get("wsrep_on")) && !"ON".equals(settings.get("log_slave_updates"))) {
      throw refusal(
          "the log lacks the writes of other nodes; restart the server with log_slave_updates");
    }
    columns.checkPrimary(session);
    checkTable(session);
    List<Integer> places = new ArrayList<>();
    List<Function<Object, Object>> decoders = new ArrayList<>();
    for (Column column : columns.all) {
      List<List<String>> found =
          session.rows(
              "SELECT ordinal_position - 1, data_type, column_type, collation_name, extra FROM information_schema.columns"
                  + (thisTable + " AND column_name = " + text(column.name()) + " LIMIT 1"));
      if (found.isEmpty()) {
        throw refusal("it does not exist");
      }
      places.add(Integer.parseInt(found.get(0).get(0)));
      decoders.add(decoder(column, found.get(0)));
    }
    boolean ignoresCase = !"0".equals(settings.get("lower_case_table_names"));
    return new Layout(
        new BinaryLog.Table(columns.schema, columns.plainTable, ignoresCase, places),
        decoders,
        Long.parseLong(settings.getOrDefault("server_id", "0")));
  }

  private void checkTable(Session session) throws SQLException {
    if (!(columns.schema + columns.plainTable).matches("[ -~&&[^`\"]]*")) {
      throw refusal("the names of its schema and table must be ASCII, without quotes");
    }
    List<String> engine =
        session.texts("SELECT engine FROM information_schema.tables" + thisTable + " LIMIT 1");
    if (!engine.equals(List.of("InnoDB"))) {
      throw refusal(
          engine.isEmpty() ? "it does not exist" : "it is a view, or its engine is not InnoDB");
    }
    // This waits for a change of the table that is logged already. Under a grant on the table
    // alone, information_schema would hide the rule.
    String definition = session.rows("SHOW CREATE TABLE " + columns.table).get(0).get(1);
    if (definition.contains(" COMPRESSED*/")) {
      throw refusal("the log's rows of a table with a compressed column cannot be parsed");
    } else if (definition.contains("/* mariadb-5.3 */")) {
      throw refusal("it has a time in an old format; run ALTER TABLE " + columns.table + " FORCE");
    }
    Matcher cascade = CASCADE.matcher(definition);
    while (cascade.find()) {
      for (String name : cascade.group(1).replaceAll("[`\"]", "").split(", ", -1)) {
        if (columns.all.stream().anyMatch(column -> column.name().equalsIgnoreCase(name))) {
          throw refusal("a foreign key's ON UPDATE CASCADE changes it without a trace in the log");
        }
      }
    }
  }

  private Function<Object, Object> decoder(Column column, List<String> now) throws SQLException {
    String type = now.get(1);
    String collation = now.get(3);
    if (!family(type).equals(family(column.typeName())) || !collation.equals(column.collation())) {
      throw refusal("its type or collation has changed; call JdbcKeys.of again, or restart");
    } else if (type.equals("uuid") || now.get(4).contains("VIRTUAL")) {
      throw refusal("the log has no plain value of a uuid or virtual column");
    } else if (type.endsWith("int")) {
      int bytes =
          1
              + List.of("tinyint", "smallint", "mediumint", "int", "", "", "", "bigint")
                  .indexOf(type);
      long mask = -1L >>> (Long.SIZE - Byte.SIZE * bytes);
      return now.get(2).contains("unsigned")
          ? value -> Long.toUnsignedString(((Number) value).longValue() & mask)
          : Object::toString;
    } else if (column.isBinary()) {
      return value -> value;
    } else if (collation.matches("(utf8|ascii).*")) {
      return value -> new String((byte[]) value, StandardCharsets.UTF_8);
    } else if (collation.startsWith("latin1")) {
      return value -> latin1((byte[]) value);
    }
    throw refusal("its character set is not utf8mb4, utf8mb3, latin1 or ascii");
  }

  /** Within a family a column can be widened, and its values stay the same keys. */
  private static String family(String type) {
    return type.replaceAll(".*int", "int")
        .replaceAll(".*(char|text)", "text")
        .replaceAll("varbinary|.*blob", "blob");
  }

  private static String latin1(byte[] bytes) {
    char[] text = new String(bytes, LATIN1).toCharArray();
    for (int i = 0; i < text.length; i++) {
      text[i] = text[i] == '\uFFFD' ? (char) Byte.toUnsignedInt(bytes[i]) : text[i];
    }
    return new String(text);
  }

  private SQLException refusal(String why) {
    return new SQLException(columns + " cannot be followed: " + why);
  }
}
