package org.bitsieve.guard;

import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.bitsieve.internal.changelog.ChangeLog;
import org.bitsieve.internal.changelog.LogFollower;
import org.bitsieve.internal.scan.KeyColumn;
import org.bitsieve.internal.scan.KeyForms;
import org.bitsieve.internal.scan.Scan;
import org.bitsieve.internal.scan.Session;
import org.jspecify.annotations.Nullable;

/**
 * The values of an integer, text, binary or UUID column, streamed from PostgreSQL, MariaDB or
 * MySQL. Nulls are left out. A scan fails if it could miss rows: on a replica, or under a row-level
 * security policy.
 */
public final class JdbcKeys implements KeySource {
  /** All that does not depend on a condition. */
  private record Column(
      KeyColumn column,
      UnaryOperator<String> normalizer,
      Function<Object, List<byte[]>> forms,
      @Nullable ChangeLog log) {}

  private final Column keys;
  private final String conditions;

  private JdbcKeys(Column keys, String conditions) {
    this.keys = keys;
    this.conditions = conditions;
  }

  /**
   * Reads a column that compares its values exactly. Names are quoted, so their letter case counts;
   * a table may be {@code schema.table}. It is looked up now, and stays the same table on every
   * connection.
   *
   * @throws IllegalArgumentException if the column ignores case or accents, or is of another type
   */
  public static JdbcKeys of(DataSource database, String table, String column) throws SQLException {
    return of(database, table, column, UnaryOperator.identity());
  }

  /**
   * Reads a text column whose collation treats different spellings as equal, such as upper and
   * lower case. The normalizer must return the same text for all such spellings. It may also join
   * other texts, which only adds false positives. For single characters on which it differs from
   * the database, the database's own answer is used too.
   *
   * @throws IllegalArgumentException if the normalizer misses a kind of difference, such as accents
   */
  public static JdbcKeys of(
      DataSource database, String table, String column, UnaryOperator<String> normalizer)
      throws SQLException {
    try (Session session = new Session(database, new LongAdder())) {
      KeyColumn key = KeyColumn.of(database, session, table, column);
      Function<Object, List<byte[]>> forms = KeyForms.of(session, key, normalizer);
      return new JdbcKeys(new Column(key, normalizer, forms, ChangeLog.of(session, key)), "");
    }
  }

  /**
   * Returns the keys of only those rows that meet a condition, such as {@code deleted_at IS NULL}.
   * An update that makes a row meet it creates a key, and must be recorded like an insert.
   *
   * @param condition SQL, which is run as it is; never build it from users' text
   */
  public JdbcKeys where(String condition) {
    // The line break ends any comment in the condition.
    return new JdbcKeys(keys, conditions + " AND (" + condition + "\n)");
  }

  /**
   * Creates the table and the triggers that {@link CacheGuard#following} needs, unless they are
   * already correct. It must run as the role that owns the table. It tries for about five seconds
   * to get its locks, and waits for them 100 ms at a time; if that fails, a guard that follows
   * these keys goes on trying. It fails if the log table would become part of a publication.
   *
   * @throws UnsupportedOperationException unless the database is PostgreSQL 13 or later
   */
  public void installChangeLog() throws SQLException {
    changeLog().install();
  }

  /** Returns the SQL that installs the change log, for a migration. It can be run twice. */
  public String changeLogSql() {
    return changeLog().installSql();
  }

  /**
   * Returns the SQL that removes the change log. Guards that follow it then let all lookups pass.
   */
  public String dropChangeLogSql() {
    return changeLog().uninstallSql();
  }

  private ChangeLog changeLog() {
    if (keys.log == null) {
      throw new UnsupportedOperationException(
          "a change log needs PostgreSQL 13 or later; on MariaDB, MySQL and older servers,"
              + " use CacheGuard.shared or CacheGuard.forOnlyWriter");
    }
    return keys.log;
  }

  /** Returns the keys of all rows, or refuses a database that has no change log. */
  JdbcKeys toFollow() {
    changeLog();
    return new JdbcKeys(keys, "");
  }

  LogFollower follow(ChangeLog.Sink sink) {
    return new LogFollower(keys.column, changeLog().newReader(sink));
  }

  /** Returns a count of the queries that are sent from now on. */
  LongSupplier countQueries() {
    long before = keys.column.queries.sum();
    return () -> keys.column.queries.sum() - before;
  }

  @Override
  public String description() {
    String rows = conditions.isEmpty() ? "" : " WHERE true" + conditions;
    return keys.column + " in " + keys.column.databaseName() + rows;
  }

  @Override
  public String normalize(String key) {
    return keys.normalizer.apply(key);
  }

  @Override
  public List<byte[]> forms(Object key) {
    return keys.forms.apply(key);
  }

  /** Returns what the database's statistics say of the whole table. */
  @Override
  public long estimate() throws SQLException {
    return keys.column.estimate();
  }

  @Override
  public void forEach(Consumer<Object> sink) throws SQLException {
    Scan.run(keys.column, conditions, sink);
  }

  @Override
  public void forEachUncommitted(Consumer<Object> sink) throws SQLException, InterruptedException {
    keys.column.scanUncommitted(conditions, sink);
  }
}
