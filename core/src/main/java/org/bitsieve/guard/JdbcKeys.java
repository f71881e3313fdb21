package org.bitsieve.guard;

import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.bitsieve.internal.changelog.ChangeLog;
import org.bitsieve.internal.changelog.LogFollower;
import org.bitsieve.internal.scan.KeyColumns;
import org.bitsieve.internal.scan.KeyForms;
import org.bitsieve.internal.scan.Scan;
import org.bitsieve.internal.scan.Session;
import org.jspecify.annotations.Nullable;

/**
 * The values of one or more integer, text, binary or UUID columns, read from PostgreSQL, MariaDB or
 * MySQL. Nulls are left out. A scan fails if it could miss rows: on a replica, or under a row-level
 * security policy.
 */
public final class JdbcKeys implements KeySource {
  /** All that does not depend on a condition. */
  private record Found(
      KeyColumns columns,
      UnaryOperator<String> normalizer,
      Function<Object, List<byte[]>> forms,
      @Nullable ChangeLog log) {}

  private final Found keys;
  private final String conditions;

  private JdbcKeys(Found keys, String conditions) {
    this.keys = keys;
    this.conditions = conditions;
  }

  /**
   * Reads a column. Which texts it finds equal, such as upper and lower case, is taken from the
   * database. Names are quoted, so their letter case counts; a table may be {@code schema.table}.
   * It is looked up now, and stays the same table on every connection.
   *
   * @throws IllegalArgumentException if the column is of another type, or has an unusual collation,
   *     which needs a normalizer
   */
  public static JdbcKeys of(DataSource database, String table, String column) throws SQLException {
    return find(database, table, List.of(column), null);
  }

  /**
   * Reads a key of several columns, such as a tenant and a name. Each key is then a {@link List} of
   * their values. Give them in the order of their index.
   */
  public static JdbcKeys of(
      DataSource database, String table, String first, String second, String... more)
      throws SQLException {
    return find(
        database, table, Stream.concat(Stream.of(first, second), Stream.of(more)).toList(), null);
  }

  /**
   * Reads a text column through a normalizer, which must return the same text for all spellings
   * that your lookup finds equal. It may also join other texts, which only adds false positives.
   * For single characters on which it differs from the database, the database's own answer is used
   * too.
   *
   * @throws IllegalArgumentException if the normalizer misses a kind of difference, such as accents
   */
  public static JdbcKeys of(
      DataSource database, String table, String column, UnaryOperator<String> normalizer)
      throws SQLException {
    return find(database, table, List.of(column), normalizer);
  }

  private static JdbcKeys find(
      DataSource database,
      String table,
      List<String> names,
      @Nullable UnaryOperator<String> normalizer)
      throws SQLException {
    try (Session session = new Session(database, new LongAdder())) {
      KeyColumns columns = KeyColumns.of(database, session, table, names);
      ChangeLog log = ChangeLog.of(session, columns);
      Function<Object, List<byte[]>> forms = KeyForms.of(session, columns, normalizer);
      return new JdbcKeys(
          new Found(
              columns, normalizer == null ? UnaryOperator.identity() : normalizer, forms, log),
          "");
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
   * these keys goes on trying. It fails if the log table would become part of a publication. MySQL
   * and MariaDB need nothing installed, so there it does nothing, and the SQL for it is empty.
   *
   * @throws UnsupportedOperationException where {@link CacheGuard#following} does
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
          "following a table needs PostgreSQL 13 or later, or else bitsieve-mysql on the class path");
    }
    return keys.log;
  }

  /** Returns the keys of all rows, or refuses a database that has no change log. */
  JdbcKeys toFollow() {
    changeLog();
    return new JdbcKeys(keys, "");
  }

  LogFollower follow(ChangeLog.Sink sink) {
    return new LogFollower(keys.columns, changeLog().newReader(sink));
  }

  /** Returns a count of the queries that are sent from now on. */
  LongSupplier countQueries() {
    long before = keys.columns.queries.sum();
    return () -> keys.columns.queries.sum() - before;
  }

  @Override
  public String description() {
    String rows = conditions.isEmpty() ? "" : " WHERE true" + conditions;
    return keys.columns + " in " + keys.columns.databaseName() + rows;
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
    return keys.columns.estimate();
  }

  @Override
  public void forEach(Consumer<Object> sink) throws SQLException {
    Scan.run(keys.columns, conditions, sink);
  }

  @Override
  public void forEachUncommitted(Consumer<Object> sink) throws SQLException, InterruptedException {
    keys.columns.scanUncommitted(conditions, sink);
  }
}
