package org.bitsieve.internal.changelog;

import java.util.regex.Pattern;

/** What a statement in the binary log can do to a table's keys. Any doubt counts against it. */
enum LoggedStatement {
  HARMLESS,

  /** It adds columns at the end of the table, or adds or drops an index. */
  EXTENDS,

  MAY_HIDE_KEYS;

  /** Those that start with ! or M! are run. */
  private static final Pattern COMMENTS =
      pattern("^(?:\\s++|/\\*(?!M?!).*?\\*/|(?:--\\s|#)[^\\n]*+)*+");

  private static final Pattern NO_DATA =
      pattern(
          "^($|(BEGIN|COMMIT|ROLLBACK|SAVEPOINT|RELEASE|XA|GRANT|REVOKE|ANALYZE|FLUSH|SET\\s+(PASSWORD|DEFAULT))\\b)");
  private static final Pattern DEFINITION =
      pattern("^(CREATE|ALTER|DROP|RENAME|TRUNCATE|OPTIMIZE|REPAIR)\\b");

  /** Its query may call a function that writes. */
  private static final Pattern FILLS_A_TABLE =
      pattern("^CREATE\\s+(\\w+\\s+){0,3}TABLE\\b.*\\bSELECT\\b");

  private static final Pattern ADDS =
      pattern("^(ALTER\\s+TABLE\\s+\\S+\\s+ADD|CREATE\\s+(UNIQUE\\s+)?INDEX|DROP\\s+INDEX)\\b");
  private static final Pattern DOES_MORE =
      pattern(
          "(?!^)\\b(FIRST|AFTER|REFERENCES|PARTITION|PRIMARY|VERSIONING|CHANGE|MODIFY|DROP|RENAME|CONVERT|TABLESPACE|ENGINE)\\b");

  private static Pattern pattern(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  }

  /** A write that is logged as a statement may reach the table through a trigger or a view. */
  static LoggedStatement of(String logged, String table) {
    String sql = COMMENTS.matcher(logged).replaceFirst("");
    if (NO_DATA.matcher(sql).lookingAt()) {
      return HARMLESS;
    } else if (!DEFINITION.matcher(sql).lookingAt() || FILLS_A_TABLE.matcher(sql).lookingAt()) {
      return MAY_HIDE_KEYS;
    } else if (!pattern("(?<![a-z_$])" + Pattern.quote(table) + "(?![\\w$])").matcher(sql).find()) {
      return HARMLESS;
    }
    return ADDS.matcher(sql).lookingAt() && !DOES_MORE.matcher(sql).find()
        ? EXTENDS
        : MAY_HIDE_KEYS;
  }
}
