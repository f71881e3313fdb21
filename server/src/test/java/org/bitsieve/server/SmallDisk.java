package org.bitsieve.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.bitsieve.server.config.ServerSettings;
import org.bitsieve.server.journal.StateFolder;
import org.bitsieve.store.Workspace;
import org.bitsieve.testing.RespClient;

/**
 * A server on a volume of 4 MiB. It has its own process, as only that can mount one unprivileged.
 */
final class SmallDisk implements Closeable {
  private final Process process;
  private final Path volume;

  RespClient client;

  SmallDisk(Path dir) throws IOException, InterruptedException {
    String probe = "unshare -Urm mount -t tmpfs none \"$0\"";
    assumeTrue(
        new ProcessBuilder("sh", "-c", probe, dir.toString()).start().waitFor() == 0,
        "cannot mount a small volume");
    Path mounted = Files.createDirectory(dir.resolve("volume"));
    String mount = "mount -t tmpfs -o size=4m none \"$0\" && exec \"$@\" \"$0\"";
    ProcessBuilder builder = new ProcessBuilder("unshare", "-Urm", "sh", "-c", mount);
    builder
        .command()
        .addAll(
            List.of(
                mounted.toString(),
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:-UsePerfData",
                "-XX:TieredStopAtLevel=1",
                "-Xmx1g",
                "-cp",
                System.getProperty("java.class.path"),
                SmallDisk.class.getName()));
    process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    volume = Path.of("/proc/" + process.pid() + "/root" + mounted);
    client = connect();
  }

  /** Prints the server's port, and restarts it for each byte of input. */
  public static void main(String[] args) throws IOException {
    Path dir = Path.of(args[0]);
    InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    Workspace workspace = new Workspace(64 << 20, dir.getParent());
    for (boolean again = true; again; ) {
      try (Server server =
          Server.start(
              new ServerSettings(dir, address, null, null, false, workspace, 9, n -> {}))) {
        System.out.println(server.address().getPort());
        again = System.in.read() >= 0;
      }
    }
  }

  private RespClient connect() throws IOException {
    return new RespClient(Integer.parseInt(process.inputReader(UTF_8).readLine()));
  }

  void restart() throws IOException {
    client.close();
    process.getOutputStream().write('\n');
    process.getOutputStream().flush();
    client = connect();
  }

  /** Takes every free byte, as another program might. */
  void fill() {
    assertThatIOException()
        .isThrownBy(
            () ->
                Files.write(
                    volume.resolve("other"),
                    new byte[4 << 20],
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND))
        .withMessageContaining("No space");
  }

  /** Gives back what {@link #fill} took. */
  void unfill() throws IOException {
    Files.deleteIfExists(volume.resolve("other"));
  }

  long journalBytes() throws IOException {
    return Files.size(volume.resolve(StateFolder.NAME).resolve("journal"));
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    client.close();
  }
}
