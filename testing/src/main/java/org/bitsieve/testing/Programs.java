package org.bitsieve.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** Finds, runs and waits for other programs. */
public final class Programs {
  private static final long PATIENCE_NANOS = 60_000_000_000L;

  private static final AtomicInteger NEXT_PORT = new AtomicInteger(new Random().nextInt(10_000));

  /** Something that will come true. */
  public interface Condition {
    boolean holds() throws IOException;
  }

  private Programs() {}

  /**
   * Finds a program on the PATH or in some other folders. Without it a test skips, or in CI fails.
   */
  public static String find(String name, Path... otherFolders) {
    return Stream.concat(
            Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(Path::of),
            Stream.of(otherFolders))
        .map(folder -> folder.resolve(name))
        .filter(Files::isExecutable)
        .map(Path::toString)
        .findFirst()
        .orElseThrow(
            () -> {
              String why = name + " is not installed; scripts/test installs it, or says how";
              return "true".equals(System.getenv("CI"))
                  ? new IllegalStateException(why)
                  : new TestAbortedException(why);
            });
  }

  /** Runs a command to its end, and returns its stdout and stderr. */
  public static String output(List<String> command) throws IOException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    process.onExit().join();
    return output;
  }

  /** Writes a certificate for localhost and its key, as PEM. */
  public static void selfSign(Path certificate, Path key) throws IOException {
    List<String> command = new ArrayList<>(List.of(find("openssl"), "req", "-x509", "-nodes"));
    command.addAll(List.of("-newkey", "rsa:2048", "-subj", "/CN=localhost"));
    command.addAll(List.of("-keyout", key.toString(), "-out", certificate.toString()));
    output(command);
  }

  static void signal(Process process, String name) throws IOException {
    output(List.of("sh", "-c", "kill -" + name + " " + process.pid()));
  }

  /**
   * Returns a port that is below those which the system gives to clients, as one of them could take
   * it before the server does.
   */
  public static int freePort() throws IOException {
    while (true) {
      int port = 12_000 + Math.floorMod(NEXT_PORT.getAndIncrement(), 10_000);
      try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (BindException taken) {
        // Another test has it.
      }
    }
  }

  /** Waits up to a minute. */
  public static void await(String what, Condition condition) throws IOException {
    for (long start = System.nanoTime(); !condition.holds(); ) {
      if (System.nanoTime() - start > PATIENCE_NANOS) {
        throw new IOException("gave up waiting for " + what);
      }
      try {
        Thread.sleep(20);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException(what);
      }
    }
  }
}
