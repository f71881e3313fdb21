package org.bitsieve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.bitsieve.Bitsieve;
import org.bitsieve.testing.RedisServer;
import org.junit.jupiter.api.Test;

class RedisCommandsTest extends CommandTest {
  @Test
  void publishesQueriesAddsReplacesAndDownloads() throws Exception {
    try (RedisServer server = RedisServer.start(dir)) {
      String redis = "--redis=" + server.url();
      Path first = build("first", "a\nb\n", "--keys", 1000, "--ignore-case", "--seed", 0);
      run("query", "users", redis, "-k", "a").failsWith("never created");
      run("publish", build("grows", "a"), redis, "--name", "users")
          .failsWith("scalable", "as kind bloom");
      run("publish", first, redis, "--name", "users").ok();
      run("export", "users", redis, "-o", dir.resolve("copy")).ok();
      assertThat(sectionsOf(dir.resolve("copy"))).isEqualTo(sectionsOf(first));

      pipe("c\n", "add", "users", redis).ok();
      assertThat(pipe("A\nc\nd\n", "query", "users", redis).ok()).isEqualTo("A\nc\n");
      assertThat(run("info", "users", redis, "--json").ok()).contains("\"keys\":3,");
      run("publish", first, redis, "--name", "users").failsWith("taken adds", "--drop-adds");

      String id = run("publish", "--begin", "--keys", 2000, redis, "--name", "users").ok().strip();
      run("add", "users", redis, "-k", "late").ok();
      run(
              "publish",
              build("second", "c\n", "--keys", 2000, "--ignore-case"),
              "--begun",
              id,
              redis,
              "--name",
              "users")
          .ok();
      assertThat(pipe("a\nc\nlate\n", "query", "users", redis).ok()).isEqualTo("c\nlate\n");

      server.call("DEL", server.call("KEYS", "bitsieve:{*"));
      run("info", "users", redis).failsWith("lost piece");
      shell("\"$@\"", "query", "users", redis, "-k", "c").failsWith("lost piece");
    }
  }

  @Test
  void createsAFilterOnceAndTrustsItOnlyWithoutTheOldPrimary() throws Exception {
    try (RedisServer old = RedisServer.withSnapshots(dir);
        RedisServer promoted = old.replica(dir)) {
      String redis = "--redis=" + old.url();
      run("publish", "--create", redis, "--name", "seen").failsWith("--keys");
      run("publish", "--create", "--keys", 1000, redis, "--name", "seen").ok();
      run("add", "seen", redis, "-k", "a").ok();
      run("publish", "--create", "--keys", 1000, redis, "--name", "seen").failsWith("exists");

      promoted.call("REPLICAOF", "NO", "ONE");
      redis = "--redis=" + promoted.url() + "?timeout=2s";
      String address = "127.0.0.1:" + old.port();
      run("publish", "--trust", redis, "--name", "seen").failsWith(address, "still runs");
      old.freeze();
      run("publish", "--trust", redis, "--name", "seen").failsWith("--stopped " + address);
      run("publish", "--trust", "--stopped", address, redis, "--name", "seen").ok();
      run("add", "seen", redis, "-k", "b").ok();
      assertThat(pipe("a\nb\nc\n", "query", "seen", redis).ok()).isEqualTo("a\nb\n");
    }
  }

  @Test
  void anUnreachableServerIsOneLineWithoutThePassword() throws Exception {
    RedisServer server = RedisServer.start(dir);
    server.close();
    Result result =
        shell(
            "\"$@\"",
            "query",
            "users",
            "--redis",
            "redis://:s3cret@127.0.0.1:" + server.port(),
            "-k",
            "a");

    result.failsWith("Redis");
    assertThat(result.err()).doesNotContain("s3cret");
  }

  @Test
  void afterARestartItAnswersOnlyWhenTrustedOrPublished() throws Exception {
    try (RedisServer server = RedisServer.start(dir)) {
      String redis = "--redis=" + server.url();
      Path file = build("first", "a\n", "--keys", 1000);
      run("publish", file, redis, "--name", "users").ok();
      server.call("SAVE");
      server.crash();

      run("query", "users", redis, "-k", "a").failsWith("may have lost keys", "--trust");
      run("info", "users", redis).failsWith("may have lost keys");
      run("export", "users", redis, "-o", dir.resolve("copy")).failsWith("may have lost keys");
      assertThat(dir.resolve("copy")).doesNotExist();
      run("export", "users", redis, "--salvage", "-o", dir.resolve("copy")).ok();
      assertThat(sectionsOf(dir.resolve("copy"))).isEqualTo(sectionsOf(file));
      run("publish", "--trust", redis, "--name", "users").ok();
      run("query", "users", redis, "-k", "a").ok();
      server.crash();
      String id = run("publish", "--begin", redis, "--name", "users").ok().strip();
      run("query", "users", redis, "-k", "a").failsWith("may have lost keys");
      run("publish", file, "--begun", id, redis, "--name", "users").ok();
      run("query", "users", redis, "-k", "a").ok();
    }
  }

  /** Redis does not keep the number of parts, which is in a file's header. */
  private static byte[] sectionsOf(Path file) throws IOException {
    byte[] bytes = Bitsieve.verify(file).toByteArray();
    return Arrays.copyOfRange(bytes, 48, bytes.length - Integer.BYTES);
  }
}
