package org.bitsieve.testing;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * An empty PostgreSQL or MariaDB server, or a pooler, on a free loopback port, with no password.
 */
public final class Database implements AutoCloseable {
  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  private static final String POOLER_READY = "process up";

  private final Path dir;
  private final ProcessBuilder command;
  private final String ready;
  private final String url;
  private final Thread hook = new Thread(this::stop);
  private volatile Process process;

  private Database(Path dir, List<String> words, String ready, String url) throws IOException {
    this.dir = dir;
    this.ready = ready;
    this.url = url;
    command =
        new ProcessBuilder(words)
            .directory(dir.toFile())
            .redirectErrorStream(true)
            .redirectOutput(dir.resolve("log").toFile());
    process = command.start();
    Runtime.getRuntime().addShutdownHook(hook);
    awaitStart();
  }

  private void awaitStart() throws IOException {
    Programs.await(
        "the database to start",
        () -> {
          String log = Files.readString(dir.resolve("log"));
          if (!process.isAlive()) {
            throw new IOException("the database did not start: " + log);
          }
          return log.contains(ready);
        });
  }

  public static Database postgres() throws IOException {
    return postgres("initdb", "-A", "trust", "-E", "UTF8", "--no-locale");
  }

  /** Starts a streaming standby of this PostgreSQL server. */
  public Database standby() throws IOException {
    return postgres("pg_basebackup", "-R", "-c", "fast", "-d", url.substring("jdbc:".length()));
  }

  /** Starts it on the data that a program of its own makes. */
  private static Database postgres(String maker, String... options) throws IOException {
    Path[] folders = {};
    if (Files.isDirectory(Path.of("/usr/lib/postgresql"))) {
      try (Stream<Path> versions = Files.list(Path.of("/usr/lib/postgresql"))) {
        folders =
            versions
                .sorted(Comparator.reverseOrder())
                .map(version -> version.resolve("bin"))
                .toArray(Path[]::new);
      }
    }
    Path server = Path.of(Programs.find("postgres", folders)).toRealPath();
    Path dir = unprivilegedFolder("postgres");
    String data = dir.resolve("data").toString();
    List<String> make =
        unprivileged(
            server.resolveSibling(maker).toString(), "-D", data, "-U", "test", "--no-sync");
    make.addAll(List.of(options));
    Programs.output(make);
    String port = Integer.toString(Programs.freePort());
    return new Database(
        dir,
        unprivileged(server.toString(), "-D", data, "-h", "127.0.0.1", "-p", port, "-k", ""),
        "database system is ready to accept",
        "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=test");
  }

  /** Starts PgBouncer in transaction mode, with so many connections to this PostgreSQL server. */
  public Database pgBouncer(int connections) throws IOException {
    String program = Programs.find("pgbouncer", Path.of("/usr/sbin"));
    Path folder = unprivilegedFolder("pgbouncer");
    int port = Programs.freePort();
    Path settings =
        Files.writeString(
            folder.resolve("pgbouncer.ini"),
            """
            [databases]
            * = host=127.0.0.1 port=%d user=test
            [pgbouncer]
            listen_addr = 127.0.0.1
            listen_port = %d
            unix_socket_dir =
            auth_type = any
            pool_mode = transaction
            default_pool_size = %d
            ignore_startup_parameters = extra_float_digits
            """
                .formatted(
                    URI.create(url.substring("jdbc:".length())).getPort(), port, connections));
    return new Database(
        folder,
        unprivileged(program, settings.toString()),
        POOLER_READY,
        "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=test&prepareThreshold=0");
  }

  private static Path unprivilegedFolder(String name) throws IOException {
    Path dir = Files.createTempDirectory(name);
    if (ROOT) {
      Files.setOwner(
          dir, dir.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
    return dir;
  }

  /** PostgreSQL will not run as root. */
  private static List<String> unprivileged(String... command) {
    List<String> all =
        new ArrayList<>(
            ROOT
                ? List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups")
                : List.of());
    all.addAll(List.of(command));
    return all;
  }

  /**
   * Starts MariaDB with its binary log on, and these further options. If the property {@code
   * bitsieve.mysqld} names MySQL's own server, it starts that instead.
   */
  public static Database mariaDb(String... options) throws IOException {
    String mySql = System.getProperty("bitsieve.mysqld");
    String server = mySql != null ? mySql : Programs.find("mariadbd", Path.of("/usr/sbin"));
    Path dir = Files.createTempDirectory("mariadb");
    String data = "--datadir=" + dir.resolve("data");
    String user = "--user=" + System.getProperty("user.name");
    Programs.output(
        List.of(
            mySql != null ? mySql : Programs.find("mariadb-install-db"),
            "--no-defaults",
            data,
            user,
            mySql != null ? "--initialize-insecure" : "--auth-root-authentication-method=normal"));
    int port = Programs.freePort();
    List<String> command =
        new ArrayList<>(
            List.of(
                server,
                "--no-defaults",
                data,
                user,
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--socket=" + dir.resolve("socket"),
                "--log-bin=binlog",
                "--binlog-format=ROW"));
    if (mySql != null) {
      command.addAll(List.of("--mysqlx=OFF", "--secure-file-priv=NULL"));
    }
    command.addAll(List.of(options));
    String url =
        mySql != null
            ? "jdbc:mysql://127.0.0.1:%d/test?user=root&createDatabaseIfNotExist=true"
            : "jdbc:mariadb://127.0.0.1:%d/test?user=root";
    return new Database(dir, command, "ready for connections", url.formatted(port));
  }

  /** Returns the JDBC URL, with the user in it. */
  public String url() {
    return url;
  }

  /** Stops it at once, with no checkpoint, and starts it again. */
  public void crash() throws IOException {
    if (url.startsWith("jdbc:postgresql")) {
      kill();
    } else {
      process.destroyForcibly().onExit().join();
    }
    process = command.start();
    awaitStart();
  }

  public void signal(String name) throws IOException {
    Programs.signal(process, name);
  }

  public long pid() {
    return process.pid();
  }

  /** Sends a signal, such as STOP or CONT, to each of its processes but the first. */
  public void signalWorkers(String name) throws IOException {
    List<String> pids = process.children().map(child -> Long.toString(child.pid())).toList();
    Programs.output(List.of("sh", "-c", "kill -" + name + " " + String.join(" ", pids)));
  }

  private void kill() throws IOException {
    // PostgreSQL takes QUIT as "stop at once", and then frees its shared memory.
    Programs.signal(process, ready.equals(POOLER_READY) ? "TERM" : "QUIT");
    process.onExit().join();
  }

  private void stop() {
    try {
      kill();
      Programs.output(List.of("rm", "-rf", dir.toString()));
    } catch (IOException e) {
      process.destroyForcibly();
    }
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(hook);
    stop();
  }
}
