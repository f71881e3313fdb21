package org.bitsieve.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.bitsieve.server.config.ServerSettings;
import org.bitsieve.server.journal.StateFolder;
import org.bitsieve.store.Workspace;
import org.bitsieve.testing.RespClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs a server in this JVM, with one client connected. */
@Timeout(120)
abstract class ServerTest {
  @TempDir Path dir;
  String password;
  ServerSettings.Tls tls;
  boolean readOnly;
  long memory = 64 << 20;
  int maxConnections = 100;
  final List<String> notes = Collections.synchronizedList(new ArrayList<>());

  Server server;
  RespClient client;

  @BeforeEach
  void start() throws IOException {
    server = Server.start(settings());
    client = connect();
  }

  @AfterEach
  void stop() throws IOException {
    client.close();
    server.close();
    assertThat(notes).noneMatch(note -> note.contains("unexpected"));
  }

  void restart() throws IOException {
    stop();
    start();
  }

  ServerSettings settings() {
    InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    return new ServerSettings(
        dir,
        address,
        password,
        tls,
        readOnly,
        new Workspace(memory, dir),
        maxConnections,
        notes::add);
  }

  int port() {
    return server.address().getPort();
  }

  RespClient connect() throws IOException {
    return new RespClient(port());
  }

  /** Sends a command whose words have no spaces. */
  String call(String command) throws IOException {
    return client.call((Object[]) command.split(" ", -1));
  }

  /** Runs lines of a command, an arrow and its reply, in which ... stands for anything. */
  void expect(String script) throws IOException {
    for (String line : script.lines().toList()) {
      String[] sides = line.split(" -> ", 2);
      assertThat(call(sides[0]))
          .as(sides[0])
          .matches("(?s)" + Pattern.quote(sides[1]).replace("...", "\\E.*\\Q"));
    }
  }

  static List<String> items(int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> "item" + i).toList();
  }

  Path journal() {
    return dir.resolve(StateFolder.NAME).resolve("journal");
  }
}
