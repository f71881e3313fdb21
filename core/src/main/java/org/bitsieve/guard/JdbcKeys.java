package org.bitsieve.guard;

import java.math.BigInteger;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;

/**
 * The values of an integer, text, binary or UUID column, streamed from PostgreSQL, MariaDB or
 * MySQL. Nulls are left out. The data source must lead to the primary.
 */
public final class JdbcKeys implements KeySource {
  private static final int FETCH_ROWS = 10_000;

  private final DataSource database;
  private final String table;
  private final String column;
  private final boolean binary;
  private final UnaryOperator<String> normalizer;

  private JdbcKeys(
      DataSource database,
      String table,
      String column,
      boolean binary,
      UnaryOperator<String> normalizer) {
    this.database = database;
    this.table = table;
    this.column = column;
    this.binary = binary;
    this.normalizer = normalizer;
  }

  /**
   * Reads a column that compares its values exactly. Names are quoted, so their letter case counts;
   * a table may be {@code schema.table}.
   *
   * @throws IllegalArgumentException if the column ignores case or accents, or is of another type
   */
  public static JdbcKeys of(DataSource database, String table, String column) throws SQLException {
    return of(database, table, column, UnaryOperator.identity());
  }

  /**
   * Reads a text column that finds different spellings equal. The normalizer must give one text for
   * all of them; it may also join others, at the cost of false positives. It is tried against the
   * database on common differences, which catches a forgotten kind of difference but is no proof.
   */
  public static JdbcKeys of(
      DataSource database, String table, String column, UnaryOperator<String> normalizer)
      throws SQLException {
    try (Connection connection = database.getConnection();
        Statement statement = connection.createStatement()) {
      String mark = connection.getMetaData().getIdentifierQuoteString();
      String from =
          Stream.of(table.split("\\.", -1))
              .map(part -> quote(part, mark))
              .collect(Collectors.joining("."));
      String key = quote(column, mark);
      String none = "SELECT " + key + " AS k FROM " + from + " WHERE 1 = 0";
      int type;
      String typeName;
      try (ResultSet empty = statement.executeQuery(none)) {
        type = empty.getMetaData().getColumnType(1);
        typeName = empty.getMetaData().getColumnTypeName(1).toLowerCase(Locale.ROOT);
      }
      if (typeName.equals("uuid")) {
        return new JdbcKeys(database, from, key, false, text -> normalizer.apply(uuid(text)));
      }
      boolean text =
          typeName.contains("citext")
              || type == Types.CHAR
              || type == Types.VARCHAR
              || type == Types.LONGVARCHAR;
      if (text) {
        Collations.check(connection, none, table + "." + column, normalizer);
        return new JdbcKeys(database, from, key, false, normalizer);
      }
      return switch (type) {
        case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT ->
            new JdbcKeys(database, from, key, false, JdbcKeys::integer);
        case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY ->
            new JdbcKeys(database, from, key, true, UnaryOperator.identity());
        default ->
            throw new IllegalArgumentException(
                table
                    + "."
                    + column
                    + " is of type "
                    + typeName
                    + ", whose values have no single form as a key");
      };
    }
  }

  private static String quote(String name, String mark) {
    return mark + name.replace(mark, mark + mark) + mark;
  }

  /** A database finds row 42 by the text "042" too. */
  private static String integer(String text) {
    try {
      return text.length() > 100 ? text : new BigInteger(text.strip()).toString();
    } catch (NumberFormatException e) {
      return text;
    }
  }

  /** A database also takes a UUID in capitals, in braces, or without its hyphens. */
  private static String uuid(String text) {
    return text.toLowerCase(Locale.ROOT)
        .replaceAll("[-{}]", "")
        .replaceFirst("^(.{8})(.{4})(.{4})(.{4})", "$1-$2-$3-$4-");
  }

  @Override
  public String normalize(String key) {
    return normalizer.apply(key);
  }

  @Override
  public long estimate() throws SQLException {
    try (Connection connection = database.getConnection();
        Statement statement = connection.createStatement();
        ResultSet count = statement.executeQuery("SELECT count(*) FROM " + table)) {
      return count.next() ? count.getLong(1) : 0;
    }
  }

  @Override
  public void forEach(Consumer<Object> sink) throws SQLException {
    try (Connection connection = database.getConnection()) {
      boolean autoCommit = connection.getAutoCommit();
      // PostgreSQL streams only within a transaction, and MySQL's own driver only at this odd size.
      connection.setAutoCommit(false);
      try (Statement statement =
          connection.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY)) {
        // A pooled connection may still have the snapshot of an earlier transaction.
        connection.rollback();
        statement.setFetchSize(
            connection.getMetaData().getDriverName().startsWith("MySQL")
                ? Integer.MIN_VALUE
                : FETCH_ROWS);
        try (ResultSet rows =
            statement.executeQuery(
                "SELECT " + column + " FROM " + table + " WHERE " + column + " IS NOT NULL")) {
          while (rows.next()) {
            sink.accept(binary ? rows.getBytes(1) : rows.getString(1));
          }
        }
      } finally {
        connection.rollback();
        connection.setAutoCommit(autoCommit);
      }
    }
  }
}
