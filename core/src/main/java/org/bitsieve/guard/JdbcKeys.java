package org.bitsieve.guard;

import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.bitsieve.internal.changelog.ChangeLog;
import org.bitsieve.internal.changelog.LogFollower;
import org.bitsieve.internal.scan.KeyColumn;
import org.bitsieve.internal.scan.KeyForms;
import org.bitsieve.internal.scan.Transaction;
import org.jspecify.annotations.Nullable;

/**
 * The values of an integer, text, binary or UUID column, streamed from PostgreSQL, MariaDB or
 * MySQL. Nulls are left out. A scan fails if it could miss rows: on a replica, or under a row-level
 * security policy.
 */
public final class JdbcKeys implements KeySource {
  /** All that does not depend on a condition. */
  private record Column(
      DataSource database,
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
   * a table may be {@code schema.table}.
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
    try (Transaction transaction = Transaction.readCommitted(database)) {
      KeyColumn key = KeyColumn.of(transaction.connection, table, column);
      Function<Object, List<byte[]>> forms = KeyForms.of(transaction, key, normalizer);
      ChangeLog log = ChangeLog.of(transaction, key);
      return new JdbcKeys(new Column(database, key, normalizer, forms, log), "");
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
   * already correct. It must run as the role that owns the table. It waits up to five seconds for
   * open transactions on the table, and new ones wait for it meanwhile. It fails if the log table
   * would become part of a publication.
   *
   * @throws UnsupportedOperationException unless the database is PostgreSQL 13 or later
   */
  public void installChangeLog() throws SQLException {
    ChangeLog log = changeLog();
    try (Transaction transaction = Transaction.readCommitted(keys.database)) {
      log.install(transaction);
    }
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

  LogFollower follow(ChangeLog.Sink sink, long periodNanos) {
    return new LogFollower(keys.database, changeLog().newReader(sink), periodNanos);
  }

  /** Returns the FROM and WHERE clauses. */
  private String rows() {
    return " FROM "
        + keys.column.table
        + " WHERE "
        + keys.column.name
        + " IS NOT NULL"
        + conditions;
  }

  @Override
  public String description() {
    return keys.column.name + rows();
  }

  @Override
  public String normalize(String key) {
    return keys.normalizer.apply(key);
  }

  @Override
  public List<byte[]> forms(Object key) {
    return keys.forms.apply(key);
  }

  @Override
  public long estimate() throws SQLException {
    try (Transaction transaction = Transaction.readCommitted(keys.database)) {
      return Long.parseLong(transaction.texts("SELECT count(*)" + rows() + " LIMIT 1").get(0));
    }
  }

  @Override
  public void forEach(Consumer<Object> sink) throws SQLException {
    try (Transaction transaction = Transaction.readCommitted(keys.database)) {
      keys.column.scan(transaction, "SELECT " + keys.column.name + rows(), sink);
    }
  }

  @Override
  public void forEachUncommitted(Consumer<Object> sink) throws SQLException, InterruptedException {
    try (Transaction transaction = Transaction.readCommitted(keys.database)) {
      keys.column.scanUncommitted(transaction, "SELECT " + keys.column.name + rows(), sink);
    }
  }
}
