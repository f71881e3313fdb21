package org.bitsieve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.bitsieve.cli.console.Console;
import org.junit.jupiter.api.io.TempDir;

/** Runs commands in a folder of their own: within this JVM, or as real processes. */
abstract class CommandTest {
  @TempDir Path dir;

  record Result(int status, String out, String err) {
    /** Asserts success, and returns stdout. */
    String ok() {
      assertThat(status).as(err).isZero();
      return out;
    }

    /** Asserts exit 2, with one line that holds these words. */
    void failsWith(String... words) {
      assertThat(status).as(err).isEqualTo(2);
      assertThat(err).startsWith("bitsieve: ").hasLineCount(1).contains(words);
    }
  }

  static Result run(Object... args) {
    return pipe("", args);
  }

  static Result pipe(String stdin, Object... args) {
    return onTerminals("", stdin, args);
  }

  static Result onTerminals(String terminals, String stdin, Object... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Console console =
        new Console(new ByteArrayInputStream(stdin.getBytes(UTF_8)), out, err, terminals);
    int status =
        Main.run(console, Arrays.stream(args).map(Object::toString).toArray(String[]::new));
    return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Returns the command line of a real process. */
  static List<String> command(Object... args) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:-UsePerfData", "-XX:TieredStopAtLevel=1", "-Xmx256m"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    Arrays.stream(args).map(Object::toString).forEach(command::add);
    return command;
  }

  /** Runs a real process inside a shell script, in which it is {@code "$@"}. */
  Result shell(String script, Object... args) throws Exception {
    List<String> command = new ArrayList<>(List.of("sh", "-c", script, "sh"));
    command.addAll(command(args));
    return finish(new ProcessBuilder(command).directory(dir.toFile()).start());
  }

  static Result finish(Process process) throws Exception {
    process.getOutputStream().close();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Result(process.waitFor(), out, err);
  }

  Path file(String name, String content) throws IOException {
    return Files.writeString(dir.resolve(name), content);
  }

  /** Returns a file that another program wrote. */
  static Path sample(String name) {
    return Path.of("src/test/resources/files", name);
  }

  /** Returns one of the public test files, or skips the test. */
  static Path shared(String name) {
    Path file = Path.of(System.getProperty("bitsieve.data", "../../shared/data"), name);
    assumeTrue(Files.exists(file), "the public test file " + file + " is missing");
    return file;
  }

  /** Runs a statement in DuckDB, with paths put in as text, and returns its rows. */
  static List<String> duckDb(String sql, Object... paths) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Connection db = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = db.createStatement()) {
      if (statement.execute(
          sql.formatted(Arrays.stream(paths).map(path -> "'" + path + "'").toArray()))) {
        for (ResultSet row = statement.getResultSet(); row.next(); ) {
          rows.add(row.getString(1));
        }
      }
    }
    return rows;
  }

  Path parquet(String name, String query, String options) throws SQLException {
    duckDb(
        "COPY (" + query.replace("%", "%%") + ") TO %s (FORMAT parquet" + options + ")",
        dir.resolve(name));
    return dir.resolve(name);
  }

  Path build(String name, String keys, Object... flags) {
    List<Object> args = new ArrayList<>(List.of("build", "-o", dir.resolve(name)));
    args.addAll(List.of(flags));
    pipe(keys, args.toArray()).ok();
    return dir.resolve(name);
  }

  static String lines(String prefix, long from, long to) {
    return LongStream.range(from, to)
        .mapToObj(i -> prefix + i + "\n")
        .collect(Collectors.joining());
  }
}
