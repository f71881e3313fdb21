package org.bitsieve.internal.scan;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;

/**
 * One column of a key.
 *
 * @param quoted its name, for SQL
 * @param type one of {@link Types}
 * @param typeName the database's name for its type, without a size
 * @param collation the database's name for that, or empty
 */
public record Column(
    String name, String quoted, int type, int precision, String typeName, String collation) {

  static Column of(
      Session session, String table, String name, String quoted, String typeName, String collation)
      throws SQLException {
    try (Statement statement = session.statement();
        ResultSet empty = statement.executeQuery(KeyColumns.selectNone(quoted, table))) {
      ResultSetMetaData about = empty.getMetaData();
      return new Column(
          name, quoted, about.getColumnType(1), about.getPrecision(1), typeName, collation);
    }
  }

  public boolean isBinary() {
    return type == Types.BINARY || type == Types.VARBINARY || type == Types.LONGVARBINARY;
  }
}
