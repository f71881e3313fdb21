package org.bitsieve.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A {@code redis-server} on a free loopback port, with no persistence. */
public final class RedisServer implements AutoCloseable {
  private final int port;
  private final Process process;

  private RedisServer(int port, Process process) {
    this.port = port;
    this.process = process;
  }

  /**
   * Starts one in a new folder within {@code parent}, with these further lines of configuration.
   */
  public static RedisServer start(Path parent, String... config) throws IOException {
    return start(parent, List.of(), List.of(config));
  }

  public static RedisServer sentinel(Path parent, String... config) throws IOException {
    return start(parent, List.of("--sentinel"), List.of(config));
  }

  private static RedisServer start(Path parent, List<String> flags, List<String> config)
      throws IOException {
    Path dir = Files.createTempDirectory(parent, "redis");
    int port = Programs.freePort();
    List<String> lines = new ArrayList<>(List.of("bind 127.0.0.1", "port " + port));
    if (flags.isEmpty()) {
      lines.addAll(List.of("save \"\"", "repl-diskless-sync-delay 0"));
    }
    lines.addAll(config);
    List<String> command =
        new ArrayList<>(
            List.of(
                Programs.find("redis-server"),
                Files.write(dir.resolve("conf"), lines).toAbsolutePath().toString()));
    command.addAll(flags);
    Path log = dir.resolve("log");
    RedisServer server =
        new RedisServer(
            port,
            new ProcessBuilder(command)
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start());
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    Programs.await(
        "redis-server to start",
        () -> {
          if (!server.process.isAlive()) {
            throw new IOException("redis-server did not start: " + Files.readString(log));
          }
          return server.call("PING").matches("(?s)PONG|NOAUTH.*");
        });
    return server;
  }

  public int port() {
    return port;
  }

  public String url() {
    return "redis://127.0.0.1:" + port;
  }

  /** Runs {@code redis-cli} with these arguments, and returns what it prints. */
  public String call(String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(Programs.find("redis-cli"), "-h", "127.0.0.1", "-p", Integer.toString(port)));
    command.addAll(List.of(arguments));
    return Programs.output(command);
  }

  /** Starts a replica of this server, and waits until it is in step. */
  public RedisServer replica(Path parent) throws IOException {
    RedisServer replica = start(parent, "replicaof 127.0.0.1 " + port);
    Programs.await(
        "a replica",
        () -> call("INFO", "replication").contains("port=" + replica.port + ",state=online"));
    return replica;
  }

  /** Kills it, as {@code kill -9} does. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
