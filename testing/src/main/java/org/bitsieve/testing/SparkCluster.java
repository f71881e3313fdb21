package org.bitsieve.testing;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A standalone Spark master and two workers on loopback, run from this JVM's class path. */
public final class SparkCluster implements AutoCloseable {
  private final List<Process> processes = new ArrayList<>();
  private final Path home;
  private final String url;

  /** Starts them in an empty folder. */
  public SparkCluster(Path home) throws IOException {
    this.home = home;
    // A worker insists on a folder of jars, though executors get the class path by a setting.
    Files.createDirectories(home.resolve("jars"));
    int port = Programs.freePort();
    url = "spark://127.0.0.1:" + port;
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    Path log = start("master.Master", "--port", Integer.toString(port));
    Programs.await("the Spark master", () -> Files.readString(log).contains("ALIVE"));
    for (int i = 0; i < 2; i++) {
      start(
          "worker.Worker",
          "--cores",
          "1",
          "--memory",
          "1g",
          "--work-dir",
          home.resolve("work" + i).toString(),
          url);
    }
    Programs.await(
        "the workers",
        () ->
            Files.readString(log)
                    .lines()
                    .filter(line -> line.contains("Registering worker"))
                    .count()
                >= 2);
  }

  private Path start(String main, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(String.join(File.separator, System.getProperty("java.home"), "bin", "java"));
    command.addAll(
        List.of(
            "-Xmx512m",
            "-XX:TieredStopAtLevel=1",
            "-Dspark.master.rest.enabled=false",
            "-cp",
            System.getProperty("java.class.path")));
    command.addAll(
        List.of(
            "org.apache.spark.deploy." + main,
            "--host",
            "127.0.0.1",
            "--webui-port",
            Integer.toString(Programs.freePort())));
    command.addAll(List.of(arguments));
    Path log = home.resolve("log" + processes.size());
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().put("SPARK_HOME", home.toString());
    builder.environment().put("SPARK_SCALA_VERSION", "2.13");
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    builder.environment().put("SPARK_LOCAL_DIRS", home.toString());
    processes.add(builder.start());
    return log;
  }

  public String url() {
    return url;
  }

  @Override
  public void close() {
    for (Process process : processes) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly().onExit().join();
    }
  }
}
