package org.bitsieve.guard;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.function.UnaryOperator;

/** Asks a database which spellings a text column finds equal, whatever its collation is called. */
final class Collations {
  private record Difference(String kind, String one, String other) {}

  private static final List<Difference> DIFFERENCES =
      List.of(
          new Difference("letter case", "a", "A"),
          new Difference("letter case", "\u00E9", "\u00C9"),
          new Difference("letter case", "\u0436", "\u0416"),
          new Difference("accents", "e", "\u00E9"),
          new Difference("accents", "u", "\u00FC"),
          new Difference("accents", "o", "\u00F8"),
          new Difference("Unicode composition", "\u00E9", "e\u0301"),
          new Difference("ligatures", "ss", "\u00DF"),
          new Difference("ligatures", "s", "\u00DF"),
          new Difference("ligatures", "ae", "\u00E6"),
          new Difference("umlauts", "ue", "\u00FC"),
          new Difference("letter width", "a", "\uFF41"),
          new Difference("kana", "\u3042", "\u30A2"),
          new Difference("invisible characters", "ab", "a\u200Bb"),
          new Difference("punctuation", "ab", "a-b"),
          new Difference("leading zeros", "a1", "a01"),
          new Difference("emoji", "\uD83D\uDE00", "\uD83C\uDF63"));

  private Collations() {}

  /**
   * {@code none} selects the column, as {@code k}, and no row: a union with it takes its collation.
   */
  static void check(
      Connection connection, String none, String column, UnaryOperator<String> normalizer)
      throws SQLException {
    String query = "SELECT count(*) FROM (" + none + " UNION ALL SELECT ?) probe WHERE k = ?";
    if (!areEqual(connection, query, "a", "a")) {
      throw new SQLException("cannot find out how " + column + " compares text");
    }
    for (Difference d : DIFFERENCES) {
      boolean equal;
      try {
        equal = areEqual(connection, query, d.one, d.other);
      } catch (SQLException e) {
        if (!isUnstorable(e)) {
          throw e;
        }
        equal = false;
      }
      if (equal && !normalizer.apply(d.one).equals(normalizer.apply(d.other))) {
        throw new IllegalArgumentException(
            column
                + " ignores "
                + d.kind
                + " (it finds \""
                + d.one
                + "\" by \""
                + d.other
                + "\"), so a filter would deny rows that it has; give a normalizer that makes them one key");
      }
    }
  }

  /**
   * A data exception, or MySQL's "illegal mix of collations": the column's charset lacks a letter.
   */
  private static boolean isUnstorable(SQLException e) {
    return String.valueOf(e.getSQLState()).startsWith("22")
        || e.getErrorCode() == 1267
        || e.getErrorCode() == 1271;
  }

  private static boolean areEqual(Connection connection, String query, String one, String other)
      throws SQLException {
    // PostgreSQL gives an untyped value the column's type, as it does a literal.
    int type =
        connection.getMetaData().getDatabaseProductName().equals("PostgreSQL")
            ? Types.OTHER
            : Types.VARCHAR;
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      statement.setObject(1, one, type);
      statement.setObject(2, other, type);
      try (ResultSet count = statement.executeQuery()) {
        return count.next() && count.getLong(1) > 0;
      }
    } finally {
      if (!connection.getAutoCommit()) {
        connection.rollback();
      }
    }
  }
}
