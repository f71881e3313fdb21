package org.bitsieve.mysql;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import java.io.Closeable;
import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.logging.Logger;
import org.bitsieve.spi.BinaryLog;

/**
 * Reads the binary log as a replica does.
 *
 * @hidden
 */
public final class BinaryLogService implements BinaryLog {
  private static final String THREAD = "bitsieve-guard-binlog";

  /** It would log four lines for each connection. A failure reaches the guard's own log. */
  private static final Logger CLIENT_LOG = Logger.getLogger(BinaryLogClient.class.getName());

  static {
    if (CLIENT_LOG.getFilter() == null) {
      CLIENT_LOG.setFilter(line -> !Thread.currentThread().getName().equals(THREAD));
    }
  }

  public BinaryLogService() {}

  @Override
  public Closeable open(
      Connection like, Position from, boolean follows, Table table, Listener listener)
      throws SQLException {
    BinaryLogClient client = Logins.clientLike(like);
    // The server drops an older stream that has the same id, and operators choose low ones.
    client.setServerId(ThreadLocalRandom.current().nextLong(1L << 30, 1L << 32));
    client.setBinlogFilename(from.file());
    client.setBinlogPosition(from.offset());
    client.setBlocking(follows);
    client.setKeepAlive(false);
    client.setServerFactsEnabled(false);
    // Unlike the client's own disconnect, closing this works at any stage, and does not wait.
    Socket socket = new Socket();
    client.setSocketFactory(() -> socket);
    Events events = new Events(client, table, listener);
    Thread thread =
        new Thread(
            () -> {
              try (socket) {
                client.connect();
                listener.ended(events.failure);
              } catch (IOException | RuntimeException e) {
                listener.ended(e);
              } catch (Error e) {
                // The same event would cause it again.
                listener.gap("an event of the binary log could not be read: " + e);
              }
            },
            THREAD);
    thread.setDaemon(true);
    thread.start();
    return socket;
  }
}
