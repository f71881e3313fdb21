package org.bitsieve.internal.changelog;

import java.util.regex.Pattern;

/** What a statement in the binary log can do to a table's keys. Any doubt counts against it. */
final class LoggedStatement {
  /** Those that start with ! or M! are run. */
  private static final Pattern COMMENTS =
      pattern("^(?:\\s++|/\\*(?!M?!).*?\\*/|(?:--\\s|#)[^\\n]*+)*+");

  private static final Pattern NO_DATA =
      pattern(
          "^($|(BEGIN|COMMIT|ROLLBACK|SAVEPOINT|RELEASE|XA|GRANT|REVOKE|FLUSH|SET\\s+(PASSWORD|DEFAULT)|ANALYZE\\s+(LOCAL\\s+)?TABLES?)\\b)");
  private static final Pattern DEFINITION =
      pattern("^(CREATE|ALTER|DROP|RENAME|TRUNCATE|OPTIMIZE|REPAIR)\\b");

  /** Its query may call a function that writes. */
  private static final Pattern FILLS_A_TABLE =
      pattern("^CREATE\\s+(\\w+\\s+){0,3}TABLE\\b.*\\bSELECT\\b");

  private LoggedStatement() {}

  private static Pattern pattern(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  }

  /** A write that is logged as a statement may reach the table through a trigger or a view. */
  static boolean mayHideKeys(String logged, String table) {
    String sql = COMMENTS.matcher(logged).replaceFirst("");
    return !NO_DATA.matcher(sql).lookingAt()
        && (!DEFINITION.matcher(sql).lookingAt()
            || FILLS_A_TABLE.matcher(sql).lookingAt()
            || pattern("(?<![a-z_$])" + Pattern.quote(table) + "(?![\\w$])").matcher(sql).find());
  }
}
