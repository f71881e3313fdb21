package org.bitsieve.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A {@code redis-server} on a free loopback port. */
public final class RedisServer implements AutoCloseable {
  private final int port;
  private final ProcessBuilder command;
  private volatile Process process;
  private volatile boolean frozen;

  private RedisServer(int port, ProcessBuilder command) throws IOException {
    this.port = port;
    this.command = command;
    process = command.start();
  }

  /**
   * Starts one with no persistence, in a new folder within {@code parent}, with these further lines
   * of configuration.
   */
  public static RedisServer start(Path parent, String... config) throws IOException {
    return withSnapshots(
        parent, Stream.concat(Stream.of("save \"\""), Stream.of(config)).toArray(String[]::new));
  }

  /** Starts one with Redis's default persistence. */
  public static RedisServer withSnapshots(Path parent, String... config) throws IOException {
    return launch(
        parent,
        List.of(),
        Stream.concat(Stream.of("repl-diskless-sync-delay 0"), Stream.of(config)).toList());
  }

  public static RedisServer sentinel(Path parent, String... config) throws IOException {
    return launch(parent, List.of("--sentinel"), List.of(config));
  }

  private static RedisServer launch(Path parent, List<String> flags, List<String> config)
      throws IOException {
    Path dir = Files.createTempDirectory(parent, "redis");
    int port = Programs.freePort();
    List<String> lines = new ArrayList<>(List.of("bind 127.0.0.1", "port " + port));
    lines.addAll(config);
    List<String> command =
        new ArrayList<>(
            List.of(
                Programs.find("redis-server"),
                Files.write(dir.resolve("conf"), lines).toAbsolutePath().toString()));
    command.addAll(flags);
    RedisServer server =
        new RedisServer(
            port,
            new ProcessBuilder(command)
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(dir.resolve("log").toFile())));
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    server.awaitStart();
    return server;
  }

  private void awaitStart() throws IOException {
    Programs.await(
        "redis-server to start",
        () -> {
          if (!process.isAlive()) {
            throw new IOException(
                "redis-server did not start: "
                    + Files.readString(command.redirectOutput().file().toPath()));
          }
          return call("PING").matches("(?s)PONG|NOAUTH.*");
        });
  }

  public int port() {
    return port;
  }

  public String url() {
    return "redis://127.0.0.1:" + port;
  }

  /** Runs {@code redis-cli} with these arguments, and returns what it prints. */
  public String call(String... arguments) throws IOException {
    List<String> words =
        new ArrayList<>(
            List.of(Programs.find("redis-cli"), "-h", "127.0.0.1", "-p", Integer.toString(port)));
    words.addAll(List.of(arguments));
    return Programs.output(words);
  }

  /** Starts a replica of this server, and waits until it is in step. */
  public RedisServer replica(Path parent) throws IOException {
    RedisServer replica = start(parent, "replicaof 127.0.0.1 " + port);
    awaitReplica(replica);
    return replica;
  }

  /**
   * Waits until a replica has acknowledged a write. It is online, and says that its link is up, up
   * to a second before it is sent its first one.
   */
  public void awaitReplica(RedisServer replica) throws IOException {
    Pattern inStep = Pattern.compile("port=" + replica.port + ",state=online,offset=[1-9]");
    try (RespClient client = new RespClient(port)) {
      Programs.await(
          "a replica",
          () -> {
            // This write needs no key, which a cluster would redirect. WAIT asks for a report now.
            client.call("FUNCTION", "FLUSH");
            client.call("WAIT", Integer.MAX_VALUE, 1);
            return inStep.matcher(call("INFO", "replication")).find();
          });
    }
  }

  /** Tells whether it is neither killed nor frozen. */
  public boolean isRunning() {
    return process.isAlive() && !frozen;
  }

  /** Stops it with its connections open, as a paused machine does. */
  public void freeze() throws IOException {
    frozen = true;
    Programs.signal(process, "STOP");
  }

  /** Thaws it or, if it was killed, starts it again from its folder. */
  public void resume() throws IOException {
    if (!process.isAlive()) {
      process = command.start();
      awaitStart();
    } else if (frozen) {
      Programs.signal(process, "CONT");
    }
    frozen = false;
  }

  /** Kills it and starts it again, from its last snapshot if it has one. */
  public void crash() throws IOException {
    close();
    resume();
  }

  /** Kills it, as {@code kill -9} does. */
  @Override
  public void close() {
    List<ProcessHandle> savers = process.children().toList();
    process.destroyForcibly().onExit().join();
    savers.forEach(ProcessHandle::destroyForcibly);
  }
}
