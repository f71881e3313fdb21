package org.bitsieve.internal.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;

/** The columns of a key in MariaDB or MySQL. */
public final class MySqlColumns extends KeyColumns {
  /** A limit in the query overrides the setting {@code sql_select_limit}. */
  private static final String NO_LIMIT = " LIMIT 18446744073709551615";

  /** These need no privilege, unlike SHOW REPLICA STATUS. The last two are MariaDB's. */
  private static final List<String> SIGNS_OF_A_REPLICA =
      List.of(
          "SELECT 1 FROM DUAL WHERE @@read_only OR @@innodb_read_only LIMIT 1",
          "SHOW GLOBAL STATUS WHERE Variable_name = 'Slave_running' AND Value = 'ON'",
          "SHOW GLOBAL STATUS WHERE Variable_name = 'Slaves_running' AND Value <> '0'");

  private static final String MARK = "`";

  // Neither is quoted.
  public final String schema;
  public final String plainTable;

  private final String server;

  private MySqlColumns(
      DataSource database, String schema, String table, List<Column> all, String server) {
    super(database, qualify(schema, table), all);
    this.schema = schema;
    this.server = server;
    plainTable = table;
  }

  private static String qualify(String schema, String table) {
    return quote(schema, MARK) + "." + quote(table, MARK);
  }

  static MySqlColumns find(DataSource database, Session session, String table, List<String> names)
      throws SQLException {
    List<String> here =
        session.rows("SELECT database(), concat(@@hostname, ':', @@port) LIMIT 1").get(0);
    int dot = table.indexOf('.');
    String schema = dot < 0 ? here.get(0) : table.substring(0, dot);
    String plain = table.substring(dot + 1);
    String qualified = qualify(schema, plain);
    List<Column> all = new ArrayList<>();
    for (String name : names) {
      session.execute(selectNone(quote(name, MARK), qualified));
      List<String> found = describe(session, qualified, name);
      all.add(
          Column.of(
              session,
              qualified,
              name,
              quote(name, MARK),
              found.get(1).replaceAll("(?s)\\W.*", ""),
              found.get(2)));
    }
    return new MySqlColumns(database, schema, plain, all, here.get(1));
  }

  /**
   * Returns a column's name, type and collation. Drivers call uuid, inet6 and enum "char". SHOW
   * takes no limit, so it must need only one row.
   */
  private static List<String> describe(Session session, String table, String name)
      throws SQLException {
    return session.rows("SHOW FULL COLUMNS FROM " + table + " WHERE Field = " + text(name)).stream()
        .filter(row -> row.get(0).equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> new SQLException(table + " has no column " + name))
        .subList(0, 3);
  }

  public static String text(String text) {
    return "_utf8mb4 " + hex(text.getBytes(UTF_8));
  }

  private static String hex(byte[] bytes) {
    return "x'" + HexFormat.of().formatHex(bytes) + "'";
  }

  @Override
  public String databaseName() {
    return schema + " of " + server;
  }

  @Override
  public long estimate() throws SQLException {
    String query =
        "SELECT coalesce(max(table_rows), 0) FROM information_schema.tables WHERE table_schema = %s AND table_name = %s LIMIT 1"
            .formatted(text(schema), text(plainTable));
    return Long.parseLong(inTurn(session -> session.texts(query)).get(0));
  }

  @Override
  String beginPage(Session session, boolean isFirst, boolean uncommitted) throws SQLException {
    // The level holds for the next transaction, which must therefore be ours.
    session.begin(
        "SET TRANSACTION ISOLATION LEVEL READ " + (uncommitted ? "UNCOMMITTED" : "COMMITTED"),
        "START TRANSACTION");
    checkPrimary(session);
    session.execute(selectNone);
    StringBuilder version = new StringBuilder();
    for (Column column : all) {
      version.append(describe(session, table, column.name()));
    }
    return version.toString();
  }

  public void checkPrimary(Session session) throws SQLException {
    for (String sign : SIGNS_OF_A_REPLICA) {
      if (!session.texts(sign).isEmpty()) {
        throw replicaError();
      }
    }
  }

  @Override
  boolean usesIndex(Session session, String page, boolean isFirst) throws SQLException {
    return !session.rows("EXPLAIN FORMAT=TRADITIONAL " + page).toString().contains("filesort");
  }

  /** Written out, as a comparison of rows does not use an index here. */
  @Override
  String compare(boolean after, List<?> parts) {
    String condition = "";
    for (int i = all.size() - 1; i >= 0; i--) {
      String name = all.get(i).quoted();
      String value = literal(all.get(i), parts.get(i));
      condition =
          condition.isEmpty()
              ? name + (after ? " > " : " <= ") + value
              : "(%1$s %2$s %3$s OR (%1$s = %3$s AND %4$s))"
                  .formatted(name, after ? ">" : "<", value, condition);
    }
    return condition;
  }

  private static String literal(Column column, Object key) {
    return key instanceof byte[] raw
        ? hex(raw)
        : column.typeName().endsWith("int")
            ? new BigInteger((String) key).toString()
            : text((String) key);
  }

  @Override
  void stream(Session session, String query, Consumer<Object> sink) throws SQLException {
    // MySQL's own driver streams only at this odd size.
    boolean mySql = session.connection.getMetaData().getDriverName().startsWith("MySQL");
    try (Statement statement = session.statement()) {
      statement.setFetchSize(mySql ? Integer.MIN_VALUE : FETCH_ROWS);
      try (ResultSet rows = statement.executeQuery(query + NO_LIMIT)) {
        while (rows.next()) {
          takeKey(rows, sink);
        }
      }
    }
  }

  @Override
  public void scanUncommitted(String conditions, Consumer<Object> sink) throws SQLException {
    Scan.run(this, conditions, /* uncommitted= */ true, sink);
  }

  @Override
  boolean hasKnownSpellings(Column column) {
    return column
        .typeName()
        .matches("(tiny|small|medium|big|long)?(int|text|blob)|(var)?(char|binary)|uuid");
  }

  @Override
  String rankQuery(Session session, Column column) {
    String collation = column.collation();
    String charset = collation.substring(0, collation.indexOf('_'));
    // Conversion turns what the charset lacks into "?", so those probes are left out.
    return String.format(
        "SELECT n, dense_rank() OVER (ORDER BY CONVERT(k USING %s) COLLATE %s)"
            + " FROM JSON_TABLE(?, '$[*]' COLUMNS (n FOR ORDINALITY, k varchar(24) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$')) probes"
            + " WHERE hex(CONVERT(CONVERT(k USING %1$s) USING utf8mb4)) = hex(k)%s",
        charset, collation, NO_LIMIT);
  }

  @Override
  boolean comparesTextAsNumber() {
    return true;
  }
}
