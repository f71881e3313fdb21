package org.bitsieve.cli.filters;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Text;
import org.bitsieve.cli.options.Converters;
import org.bitsieve.cli.options.MemoryOptions;
import org.bitsieve.cli.options.Subcommand;
import org.bitsieve.input.Chunk;
import org.bitsieve.input.InputFormat;
import org.bitsieve.input.KeyReader;
import org.bitsieve.input.Source;
import org.bitsieve.server.Server;
import org.bitsieve.server.config.ServerSettings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Serve RedisBloom's BF.* and CF.* commands, and each NAME.sieve in a folder as the key NAME.",
    footer = {
      "  bitsieve serve filters",
      "  bitsieve serve filters --read-only --port 6380",
      "  bitsieve serve filters --bind 0.0.0.0 --password-file secret.txt"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the required fields.
public final class ServeCommand extends Subcommand {
  private static final String PASSWORD_VARIABLE = "BITSIEVE_PASSWORD";

  @Parameters(paramLabel = "DIR", description = "The folder; it is created if it is missing.")
  Path dir;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port (default: 6379); 0 picks a free one.")
  int port = 6379;

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      description = "The address (default: 127.0.0.1); any but loopback needs a password.")
  String bind = "127.0.0.1";

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      description = "Holds the password, on one line (default: $" + PASSWORD_VARIABLE + ").")
  @Nullable Path passwordFile;

  @Option(names = "--tls-cert", paramLabel = "FILE", description = "Use TLS, with this PEM chain.")
  @Nullable Path certificate;

  @Option(
      names = "--tls-key",
      paramLabel = "FILE",
      description = "The certificate's private key, as PEM in PKCS #8.")
  @Nullable Path key;

  @Option(
      names = "--read-only",
      description = "Refuse every write, and every lookup of an unknown name.")
  boolean readOnly;

  @Option(
      names = "--max-connections",
      paramLabel = "N",
      description = "Refuse clients beyond this many (default: 10000).")
  int maxConnections = 10_000;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      converter = Converters.Size.class,
      description =
          "Refuse writes that would take the server's own filters past this, such as 4g"
              + " (default: a quarter of the machine's).")
  @Nullable Long memory;

  @Override
  public int run(Console console) throws IOException {
    if ((certificate == null) != (key == null)) {
      throw new IllegalArgumentException("--tls-cert and --tls-key are needed together");
    }
    InetSocketAddress address = new InetSocketAddress(bind, port);
    String password = password();
    if (password == null && !address.isUnresolved() && !address.getAddress().isLoopbackAddress()) {
      throw new IllegalArgumentException(
          Text.format(
              "%s is not loopback, so a password is needed; set $%s or give --password-file",
              bind, PASSWORD_VARIABLE));
    }
    ServerSettings.Tls tls =
        certificate == null || key == null ? null : new ServerSettings.Tls(certificate, key);
    MemoryOptions limits = new MemoryOptions();
    limits.memory = memory;
    try (Server server =
        Server.start(
            new ServerSettings(
                dir,
                address,
                password,
                tls,
                readOnly,
                limits.whole(),
                maxConnections,
                console::note))) {
      console.onStop(server::close);
      console.note("serving " + dir + " on " + bind + ", port " + server.address().getPort());
      await(server, console);
    }
    return 0;
  }

  /**
   * A server that has lost a thread may not be able to close. All that it acknowledged is on disk.
   */
  private static void await(Server server, Console console) {
    try {
      server.awaitClose();
    } catch (IllegalStateException | OutOfMemoryError e) {
      try {
        console.note("bitsieve: " + e.getMessage());
      } finally {
        Runtime.getRuntime().halt(2);
      }
    }
  }

  private @Nullable String password() throws IOException {
    if (passwordFile == null) {
      return System.getenv(PASSWORD_VARIABLE);
    }
    List<String> lines = new ArrayList<>();
    new KeyReader(List.of(Source.of(passwordFile)), InputFormat.LINES)
        .read(
            Chunk::keys,
            (chunk, keys) -> {
              for (int i = 0; i < keys.size() && lines.size() < 2; i++) {
                lines.add(new String(keys.copy(i), UTF_8));
              }
            });
    if (lines.size() != 1) {
      throw new IllegalArgumentException(passwordFile + " must hold one line: the password");
    }
    return lines.get(0);
  }
}
