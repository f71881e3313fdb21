package org.bitsieve.guard;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The values of an integer, text, binary or UUID column, streamed from PostgreSQL, MariaDB or
 * MySQL. Nulls are left out. A scan fails if it could miss rows: on a replica, or under a row-level
 * security policy.
 */
public final class JdbcKeys implements KeySource {
  private static final Set<Integer> INTEGERS =
      Set.of(Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT);
  private static final Set<Integer> TEXTS = Set.of(Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR);

  private record Keys(
      KeyColumn column,
      UnaryOperator<String> normalizer,
      Function<Object, List<byte[]>> forms,
      @Nullable ChangeLog log) {}

  private final DataSource database;
  private final Dialect dialect;
  private final Keys keys;

  /** The FROM and WHERE clauses. */
  private final String rows;

  private JdbcKeys(DataSource database, Dialect dialect, Keys keys, String rows) {
    this.database = database;
    this.dialect = dialect;
    this.keys = keys;
    this.rows = rows;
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
      Connection connection = transaction.connection;
      Dialect dialect = Dialect.of(connection);
      KeyColumn key = KeyColumn.describe(connection, table, column);
      return new JdbcKeys(
          database,
          dialect,
          new Keys(
              key,
              normalizer,
              forms(connection, dialect, key, normalizer),
              dialect.changeLog(connection, key)),
          allRows(key));
    }
  }

  private static String allRows(KeyColumn key) {
    return " FROM " + key.table() + " WHERE " + key.name() + " IS NOT NULL";
  }

  private static Function<Object, List<byte[]>> forms(
      Connection connection, Dialect dialect, KeyColumn column, UnaryOperator<String> normalizer)
      throws SQLException {
    if (column.typeName().equals("uuid")) {
      return key -> KeyForms.uuid(key, normalizer);
    }
    if (column.typeName().contains("citext") || TEXTS.contains(column.type())) {
      Collation collation = Collation.of(connection, dialect, column, normalizer);
      return key ->
          dialect.comparesTextAsNumber() && key instanceof Number
              ? List.of()
              : KeyForms.text(key, normalizer, collation);
    }
    if (INTEGERS.contains(column.type())) {
      return KeyForms::integer;
    }
    if (column.isBinary()) {
      int width = column.typeName().equals("binary") ? column.precision() : 0;
      return key -> KeyForms.binary(key, width);
    }
    throw new IllegalArgumentException(
        column
            + " is of type "
            + column.typeName()
            + ", whose values have no single form as a key");
  }

  /**
   * Returns the keys of only those rows that meet a condition, such as {@code deleted_at IS NULL}.
   * An update that makes a row meet it creates a key, and must be recorded like an insert.
   *
   * @param condition SQL, which is run as it is; never build it from users' text
   */
  public JdbcKeys where(String condition) {
    // The line break ends any comment in the condition.
    return new JdbcKeys(database, dialect, keys, rows + " AND (" + condition + "\n)");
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
    try (Transaction transaction = Transaction.readCommitted(database)) {
      log.install(transaction.connection);
    }
  }

  /** Returns the SQL that installs the change log, for a migration. It can be run twice. */
  public String changeLogSql() {
    return ChangeLogSql.script(changeLog().sql.install());
  }

  /**
   * Returns the SQL that removes the change log. Guards that follow it then let all lookups pass.
   */
  public String dropChangeLogSql() {
    return ChangeLogSql.script(changeLog().sql.uninstall());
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
    return new JdbcKeys(database, dialect, keys, allRows(keys.column));
  }

  LogFollower follow(LogReader.Sink sink, long periodNanos) {
    ChangeLog log = changeLog();
    return new LogFollower(database, log, new LogReader(log, keys.column, sink), periodNanos);
  }

  @Override
  public String description() {
    return keys.column.name() + rows;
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
    try (Transaction transaction = Transaction.readCommitted(database);
        Statement statement = transaction.connection.createStatement()) {
      return Long.parseLong(
          Dialect.texts(statement, "SELECT count(*)" + rows + " LIMIT 1", 1).get(0));
    }
  }

  @Override
  public void forEach(Consumer<Object> sink) throws SQLException {
    try (Transaction transaction = Transaction.readCommitted(database)) {
      scan(transaction.connection, sink);
    }
  }

  @Override
  public void forEachUncommitted(Consumer<Object> sink) throws SQLException, InterruptedException {
    try (Transaction transaction = Transaction.readCommitted(database)) {
      Connection connection = transaction.connection;
      dialect.coverOpenTransactions(connection, keys.column, () -> scan(connection, sink));
    }
  }

  private void scan(Connection connection, Consumer<Object> sink) throws SQLException {
    KeyColumn column = keys.column;
    boolean binary = column.isBinary();
    try (Statement statement = connection.createStatement()) {
      // A driver can be configured to cut every result short.
      statement.setMaxRows(0);
      try (ResultSet all = dialect.selectAll(statement, column, "SELECT " + column.name() + rows)) {
        while (all.next()) {
          sink.accept(binary ? all.getBytes(1) : all.getString(1));
        }
      }
    }
  }
}
