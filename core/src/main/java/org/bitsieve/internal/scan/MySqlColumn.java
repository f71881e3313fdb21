package org.bitsieve.internal.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;

/** A column in MariaDB or MySQL. */
final class MySqlColumn extends KeyColumn {
  /** A limit in the query overrides the setting {@code sql_select_limit}. */
  private static final String NO_LIMIT = " LIMIT 18446744073709551615";

  /** These need no privilege, unlike SHOW REPLICA STATUS. The last two are MariaDB's. */
  private static final List<String> SIGNS_OF_A_REPLICA =
      List.of(
          "SELECT 1 FROM DUAL WHERE @@read_only OR @@innodb_read_only LIMIT 1",
          "SHOW GLOBAL STATUS WHERE Variable_name = 'Slave_running' AND Value = 'ON'",
          "SHOW GLOBAL STATUS WHERE Variable_name = 'Slaves_running' AND Value <> '0'");

  private static final String MARK = "`";

  private final String databaseName;
  private final String plainName;
  private final String typeName;
  private final String selectRows;

  private MySqlColumn(
      DataSource database, Session session, String schema, String table, String name, String server)
      throws SQLException {
    super(database, session, quote(schema, MARK) + "." + quote(table, MARK), quote(name, MARK));
    databaseName = schema + " of " + server;
    plainName = name;
    typeName = describe(session).get(1).replaceAll("(?s)\\W.*", "");
    selectRows =
        "SELECT coalesce(max(table_rows), 0) FROM information_schema.tables WHERE table_schema = %s AND table_name = %s LIMIT 1"
            .formatted(text(schema), text(table));
  }

  static MySqlColumn find(DataSource database, Session session, String table, String name)
      throws SQLException {
    List<String> here =
        session.rows("SELECT database(), concat(@@hostname, ':', @@port) LIMIT 1").get(0);
    int dot = table.indexOf('.');
    String schema = dot < 0 ? here.get(0) : table.substring(0, dot);
    return new MySqlColumn(database, session, schema, table.substring(dot + 1), name, here.get(1));
  }

  /** Returns the column's name, type and collation. Drivers call uuid, inet6 and enum "char". */
  private List<String> describe(Session session) throws SQLException {
    String field = " WHERE Field = " + text(plainName);
    return session.rows("SHOW FULL COLUMNS FROM " + table + field).get(0).subList(0, 3);
  }

  private static String text(String text) {
    return "_utf8mb4 " + hex(text.getBytes(UTF_8));
  }

  private static String hex(byte[] bytes) {
    return "x'" + HexFormat.of().formatHex(bytes) + "'";
  }

  @Override
  public String databaseName() {
    return databaseName;
  }

  @Override
  public long estimate() throws SQLException {
    try (Session session = borrow()) {
      return Long.parseLong(session.texts(selectRows).get(0));
    }
  }

  @Override
  String beginPage(Session session, boolean isFirst, boolean uncommitted) throws SQLException {
    // The level holds for the next transaction, which must therefore be ours.
    session.begin(
        "SET TRANSACTION ISOLATION LEVEL READ " + (uncommitted ? "UNCOMMITTED" : "COMMITTED"),
        "START TRANSACTION");
    for (String sign : SIGNS_OF_A_REPLICA) {
      if (!session.texts(sign).isEmpty()) {
        throw replicaError();
      }
    }
    session.execute(selectNone);
    return describe(session).toString();
  }

  @Override
  boolean usesIndex(Session session, String page, boolean isFirst) throws SQLException {
    return !session.rows("EXPLAIN FORMAT=TRADITIONAL " + page).toString().contains("filesort");
  }

  @Override
  String literal(Object key) {
    return key instanceof byte[] raw
        ? hex(raw)
        : typeName.endsWith("int") ? new BigInteger((String) key).toString() : text((String) key);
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
  String typeName() {
    return typeName;
  }

  @Override
  boolean hasKnownSpellings() {
    return typeName.matches(
        "(tiny|small|medium|big|long)?(int|text|blob)|(var)?(char|binary)|uuid");
  }

  @Override
  String rankQuery(Session session) throws SQLException {
    String charset = session.texts("SELECT charset((" + selectNone + ")) LIMIT 1").get(0);
    String collation = session.texts("SELECT collation((" + selectNone + ")) LIMIT 1").get(0);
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
