package org.bitsieve.server.config;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * How a server runs.
 *
 * @param dir holds the files to serve, and the server's own subfolder; it is created if need be
 * @param address where to listen; any but loopback needs a password, and port 0 picks a free one
 * @param readOnly whether to refuse every write, and every lookup of an unknown name
 * @param workspace the most that the server's own filters may take, and where dumps are staged
 * @param notes takes a line for each event that an operator should see, from any thread
 */
public record ServerSettings(
    Path dir,
    InetSocketAddress address,
    @Nullable String password,
    @Nullable Tls tls,
    boolean readOnly,
    Workspace workspace,
    int maxConnections,
    Consumer<String> notes) {
  /** PEM files: a certificate with its chain, and its unencrypted key in PKCS #8. */
  public record Tls(Path certificate, Path key) {}

  public ServerSettings {
    if (address.isUnresolved()) {
      throw new IllegalArgumentException("the address " + address.getHostString() + " is unknown");
    }
    if (password != null && password.isEmpty()) {
      throw new IllegalArgumentException("the password is empty");
    }
    if (password == null && !address.getAddress().isLoopbackAddress()) {
      throw new IllegalArgumentException(
          "listening on " + address.getHostString() + " needs a password, as it is not loopback");
    }
    if (maxConnections < 1) {
      throw new IllegalArgumentException("at least one connection must be allowed");
    }
  }

  /** Leaves out the password. */
  @Override
  public String toString() {
    return dir + " on " + address;
  }
}
