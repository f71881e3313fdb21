package org.bitsieve.mysql;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.network.SSLMode;
import com.mysql.cj.conf.HostInfo;
import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.jdbc.JdbcConnection;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;

/** Finds a connection's server, user, password and use of TLS, which only its driver knows. */
final class Logins {
  private Logins() {}

  static BinaryLogClient clientLike(Connection connection) throws SQLException {
    String driver = connection.getMetaData().getDriverName();
    if (driver.startsWith("MariaDB")) {
      return MariaDb.clientLike(connection);
    } else if (driver.startsWith("MySQL")) {
      return MySql.clientLike(connection);
    }
    throw new SQLException("the binary log needs the driver of MySQL or of MariaDB, not " + driver);
  }

  private static BinaryLogClient client(
      @Nullable String host, int port, String user, @Nullable String password, SSLMode tls)
      throws SQLException {
    if (host == null) {
      throw new SQLException(
          "the binary log needs a connection by TCP, not by a socket file or a pipe");
    }
    BinaryLogClient client =
        new BinaryLogClient(host, port, user, Objects.requireNonNullElse(password, ""));
    client.setSSLMode(tls);
    return client;
  }

  /** Each is loaded only where its driver is. */
  private static final class MariaDb {
    static BinaryLogClient clientLike(Connection connection) throws SQLException {
      org.mariadb.jdbc.Connection own = connection.unwrap(org.mariadb.jdbc.Connection.class);
      Configuration settings = own.getContext().getConf();
      HostAddress server = own.getClient().getHostAddress();
      SSLMode tls =
          switch (Objects.requireNonNullElse(server.sslMode, settings.sslMode()).name()) {
            case "DISABLE" -> SSLMode.DISABLED;
            case "ALLOW" -> SSLMode.PREFERRED;
            case "TRUST" -> SSLMode.REQUIRED;
            case "VERIFY_CA" -> SSLMode.VERIFY_CA;
            default -> SSLMode.VERIFY_IDENTITY;
          };
      return client(server.host, server.port, settings.user(), settings.password(), tls);
    }
  }

  private static final class MySql {
    static BinaryLogClient clientLike(Connection connection) throws SQLException {
      JdbcConnection own = connection.unwrap(JdbcConnection.class);
      HostInfo server = own.getSession().getHostInfo();
      String tls = own.getPropertySet().getEnumProperty(PropertyKey.sslMode).getStringValue();
      return client(
          server.getHost(),
          server.getPort(),
          server.getUser(),
          server.getPassword(),
          SSLMode.valueOf(tls));
    }
  }
}
