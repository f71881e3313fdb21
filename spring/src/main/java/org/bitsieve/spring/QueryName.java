package org.bitsieve.spring;

import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a method's name, such as {@code findByEmail}, as Spring Data would. */
final class QueryName {
  private static final Pattern CRITERIA =
      Pattern.compile(
          "[a-z]\\w*?By([A-Z]\\w*?)(OrderBy\\w+|Or(Null|Empty|Else\\w*)|(?<!Starting|Starts|Ending|Ends)With[A-Z]\\w*|ForUpdate)?");
  private static final Pattern IGNORE_CASE = Pattern.compile("(All)?Ignor(e|ing)Case");

  private QueryName() {}

  /**
   * Returns why the name suggests that the method finds rows which do not have its key in this
   * column, or null.
   */
  static @Nullable String doubt(
      String name, int key, int parameters, String column, UnaryOperator<String> normalizer) {
    Matcher query = CRITERIA.matcher(name);
    if (!query.matches()) {
      return null;
    }
    String criteria = query.group(1);
    if (criteria.matches(".*[^A-Z]Or[A-Z].*")) {
      return "it also finds rows by something else";
    }
    List<String> parts = List.of(criteria.split("(?<=[^A-Z])And(?=[A-Z])", -1));
    for (String part : parts.size() == parameters ? List.of(parts.get(key)) : parts) {
      String property =
          IGNORE_CASE.matcher(part).replaceAll("").replaceFirst("(Is|Equals|(Is)?In|List)$", "");
      if (names(property, column) || names(part, column)) {
        boolean ignoresCase = IGNORE_CASE.matcher(part).find() || name.contains("AllIgnor");
        return ignoresCase
                && !normalizer.apply("Ann@Example.com").equals(normalizer.apply("ann@example.COM"))
            ? "it ignores case, and its guard has no normalizer that does"
            : null;
      }
    }
    return "it does not compare its key with " + column;
  }

  /** Tells whether a name in Java is that of a column, or its plural. */
  static boolean names(String name, String column) {
    return plain(name).equals(plain(column)) || plain(name).equals(plain(column) + "s");
  }

  private static String plain(String name) {
    return name.replace("_", "").toLowerCase(Locale.ROOT);
  }
}
