package org.bitsieve.server.config;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * A server's settings.
 *
 * @param dir holds the files to serve and the server's own subfolder; it is created if it is
 *     missing
 * @param address where to listen. Any address but loopback needs a password. Port 0 picks a free
 *     port.
 * @param readOnly whether to refuse every write, and every lookup of an unknown name
 * @param workspace the memory limit for the server's own filters, and the temporary folder for
 *     dumps
 * @param notes gets a line for each event that an operator should see; any thread may call it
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
