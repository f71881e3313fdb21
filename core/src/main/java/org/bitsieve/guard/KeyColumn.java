package org.bitsieve.guard;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A column of keys.
 *
 * @param table its table's name, quoted for SQL
 * @param name its own name, quoted for SQL
 * @param type one of {@link java.sql.Types}
 */
record KeyColumn(String table, String name, int type, String typeName, int precision) {
  static KeyColumn describe(Connection connection, String table, String column)
      throws SQLException {
    String mark = connection.getMetaData().getIdentifierQuoteString();
    String from =
        Stream.of(table.split("\\.", -1)).map(part -> quote(part, mark)).collect(joining("."));
    String name = quote(column, mark);
    try (Statement statement = connection.createStatement();
        ResultSet empty = statement.executeQuery("SELECT " + name + " FROM " + from + " LIMIT 0")) {
      ResultSetMetaData about = empty.getMetaData();
      return new KeyColumn(
          from,
          name,
          about.getColumnType(1),
          about.getColumnTypeName(1).toLowerCase(Locale.ROOT),
          about.getPrecision(1));
    }
  }

  boolean isBinary() {
    return type == Types.BINARY || type == Types.VARBINARY || type == Types.LONGVARBINARY;
  }

  private static String quote(String name, String mark) {
    return mark + name.replace(mark, mark + mark) + mark;
  }

  @Override
  public String toString() {
    return table + "." + name;
  }
}
