package org.bitsieve.internal.changelog;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.Closeable;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.bitsieve.internal.scan.Session;
import org.bitsieve.spi.BinaryLog;
import org.bitsieve.spi.BinaryLog.Position;
import org.jspecify.annotations.Nullable;

/** Asks where the binary log ends, and waits until a stream of it has passed that place. */
final class MySqlLogReader implements ChangeLog.Reader {
  /*
   * A stream that waits for events wakes a thread of the server at each commit, of any table. So
   * one stays open only while reads come often. Otherwise each read fetches what has come since the
   * last, which the server does in bulk.
   */

  /** What the database spends on a read, in lookups of one key, as measured. */
  private static final double COST = 1;

  private static final long OFTEN = SECONDS.toNanos(5);
  private static final long MAX_SILENCE = SECONDS.toNanos(5);
  private static final int MAX_TRIES = 4;

  /** A dump locks each table soon after it has made it, and a scan then waits for all its rows. */
  private static final long UNTIL_LOCKED = SECONDS.toNanos(1);

  private final MySqlLog log;
  private final ChangeLog.Sink sink;

  /**
   * When each file that was read had been created. A log that is reset has the same names again.
   */
  private final Map<String, Long> files = new ConcurrentHashMap<>();

  /** Null if it must be found out, which is a gap. */
  private MySqlLog.@Nullable Layout layout;

  // What the last read found.
  private Position position = new Position("", 0);
  private List<String> identity = List.of();
  private WeakReference<Session> identified = new WeakReference<>(null);
  private long lastRead = System.nanoTime() - OFTEN;
  private long notBefore = System.nanoTime();
  private volatile @Nullable Stream stream;

  MySqlLogReader(MySqlLog log, ChangeLog.Sink sink) {
    this.log = log;
    this.sink = sink;
  }

  @Override
  public double read(Session session) throws SQLException {
    long began = System.nanoTime();
    boolean follows = began - lastRead < OFTEN;
    for (int tries = 0; tries < MAX_TRIES; tries++) {
      if (began - notBefore < 0) {
        throw new SQLException(log.columns + " may be being restored");
      }
      Position end = log.position(session);
      if (layout != null && (end.isBefore(position) || hasRestarted(session, end))) {
        gap("the server has restarted, or its log has gone back");
      }
      boolean isFresh = layout == null;
      if (layout == null) {
        // A change of the table that this finds, and that lies after the end, is a gap once it is
        // read.
        identity = log.identity(session);
        layout = log.inspect(session);
        position = end;
        sink.gap("the table or its server may have changed");
      }
      if (((!isFresh && end.equals(position)) || catchUp(session, layout, end, follows))
          && isSame(session)) {
        position = end;
        lastRead = began;
        files.keySet().removeIf(file -> new Position(file, Long.MAX_VALUE).isBefore(end));
        if (!follows) {
          close();
        }
        return COST;
      }
    }
    throw new SQLException(log.columns + " keeps changing, or its binary log cannot be read");
  }

  /** A start begins a new file. The log may have lost commits that the table has kept. */
  private boolean hasRestarted(Session session, Position end) throws SQLException {
    return !end.file().equals(position.file())
        && Long.parseLong(session.rows("SHOW GLOBAL STATUS LIKE 'Uptime'").get(0).get(1))
            <= NANOSECONDS.toSeconds(System.nanoTime() - lastRead) + 1;
  }

  /** A connection stays with its server, so this is asked once for each that is borrowed. */
  private boolean isSame(Session session) throws SQLException {
    if (identified.refersTo(session)) {
      return true;
    }
    if (!log.identity(session).equals(identity)) {
      gap("the server has changed, or the table was made again");
      notBefore = System.nanoTime() + UNTIL_LOCKED;
      return false;
    }
    identified = new WeakReference<>(session);
    return true;
  }

  /** Returns false if the read must begin again. */
  private boolean catchUp(Session session, MySqlLog.Layout known, Position end, boolean follows)
      throws SQLException {
    Stream open = stream;
    boolean isNew = open == null;
    if (open == null) {
      open = new Stream(known);
      stream = open;
      open.connection = log.client.open(session.connection, position, follows, known.table(), open);
    }
    if (open.await(end)) {
      return true;
    }
    close();
    Throwable failure = open.failure;
    if (open.hasGap) {
      gap("the binary log has a gap");
    } else if (isNew && failure != null) {
      if (files.isEmpty()) {
        layout = null;
      }
      String why = String.valueOf(failure.getMessage());
      if (why.contains("PKIX")) {
        why = "the JVM does not trust the server's certificate; add it to javax.net.ssl.trustStore";
      }
      throw why.contains("privilege")
          ? log.lacksGrant(session, failure)
          : new SQLException("the binary log cannot be read: " + why, failure);
    }
    return false;
  }

  private void gap(String why) {
    close();
    layout = null;
    files.clear();
    sink.gap(why);
  }

  /** One connection to the log. After a gap it passes no further position. */
  private final class Stream implements BinaryLog.Listener {
    private final MySqlLog.Layout known;
    volatile @Nullable Closeable connection;
    volatile @Nullable Throwable failure;
    volatile boolean hasGap;
    private @Nullable Position passed;
    private long passedAt = System.nanoTime();
    private boolean hasEnded;

    Stream(MySqlLog.Layout known) {
      this.known = known;
    }

    /** Tells whether it has passed a position; if not, it is of no further use. */
    synchronized boolean await(Position end) {
      long start = System.nanoTime();
      try {
        while (!hasGap && !hasEnded && (passed == null || passed.isBefore(end))) {
          long silent = Math.min(System.nanoTime() - start, System.nanoTime() - passedAt);
          if (silent >= MAX_SILENCE) {
            failure = new IOException("the server has sent nothing for 5 s");
            return false;
          }
          NANOSECONDS.timedWait(this, MAX_SILENCE - silent);
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        failure = e;
        return false;
      }
      return !hasGap && passed != null && !passed.isBefore(end);
    }

    @Override
    public void file(String name, long created, long serverId) {
      if (serverId != known.serverId() || files.computeIfAbsent(name, file -> created) != created) {
        gap("the binary log is another server's, or was reset");
      }
    }

    @Override
    public void row(List<@Nullable Object> values) {
      List<Object> parts = new ArrayList<>();
      for (int i = 0; i < values.size(); i++) {
        Object value = values.get(i);
        if (value == null || hasGap) {
          return;
        }
        parts.add(known.decoders().get(i).apply(value));
      }
      sink.addKeys(List.of(parts.size() == 1 ? parts.get(0) : parts));
    }

    @Override
    public void statement(String sql) {
      if (LoggedStatement.mayHideKeys(sql, known.table().name())) {
        gap("the binary log has a statement that may have changed the table");
      }
    }

    @Override
    public synchronized void passed(Position now) {
      passed = now;
      passedAt = System.nanoTime();
      notifyAll();
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public synchronized void gap(String why) {
      if (!hasGap && stream == this) {
        sink.gap(why);
      }
      hasGap = true;
      notifyAll();
    }

    @Override
    public synchronized void ended(@Nullable Throwable cause) {
      failure = cause;
      hasEnded = true;
      notifyAll();
    }
  }

  @Override
  public Duration idlePeriod() {
    return Duration.ofSeconds(30);
  }

  @Override
  public boolean isAheadOfCommits() {
    return true;
  }

  @Override
  public void close() {
    Stream open = stream;
    stream = null;
    Closeable connection = open == null ? null : open.connection;
    try {
      if (connection != null) {
        connection.close();
      }
    } catch (IOException e) {
      // Nothing more is read from it.
    }
  }
}
