package org.bitsieve.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.stream.Stream;

/** A Redis client that shows replies as they are on the wire, one character a byte. */
public final class RespClient implements Closeable {
  private final Socket socket;
  private final InputStream in;
  private final OutputStream out;

  public RespClient(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(60_000);
    socket.setTcpNoDelay(true);
    in = new BufferedInputStream(socket.getInputStream());
    out = new BufferedOutputStream(socket.getOutputStream());
  }

  /** Sends a command, and returns its reply with a space for each line end but the last. */
  public String call(Object... words) throws IOException {
    send(words);
    return reply().replace("\r\n", " ").stripTrailing();
  }

  /** Buffers a command, whose words are byte arrays, or text in UTF-8, or lists of those. */
  public void send(Object... words) throws IOException {
    List<?> flat =
        Stream.of(words)
            .flatMap(word -> word instanceof List<?> list ? list.stream() : Stream.of(word))
            .toList();
    write("*" + flat.size() + "\r\n");
    for (Object word : flat) {
      byte[] bytes = word instanceof byte[] given ? given : word.toString().getBytes(UTF_8);
      write("$" + bytes.length + "\r\n");
      out.write(bytes);
      write("\r\n");
    }
  }

  /** Buffers raw bytes. */
  public RespClient write(String bytes) throws IOException {
    out.write(bytes.getBytes(ISO_8859_1));
    return this;
  }

  public void flush() throws IOException {
    out.flush();
  }

  /** Sends what is buffered, and reads one whole reply. */
  public String reply() throws IOException {
    flush();
    StringBuilder reply = new StringBuilder();
    for (long lacking = 1; lacking > 0; lacking--) {
      int start = reply.length();
      for (int b = 0; b != '\n'; reply.append((char) b)) {
        b = in.read();
        if (b < 0) {
          throw new EOFException("the server closed the connection");
        }
      }
      char type = reply.charAt(start);
      if ("*%$~".indexOf(type) >= 0) {
        int count = Integer.parseInt(reply, start + 1, reply.length() - 2, 10);
        if (type == '$') {
          reply.append(new String(in.readNBytes(count < 0 ? 0 : count + 2), ISO_8859_1));
        } else {
          lacking += type == '%' ? 2L * count : count;
        }
      }
    }
    return reply.toString();
  }

  /** Ends its own half of the connection, and returns all that the server still sends. */
  public String rest() throws IOException {
    flush();
    socket.shutdownOutput();
    return new String(in.readAllBytes(), ISO_8859_1);
  }

  /** Returns how many of the items BF.MEXISTS finds, in RESP2. */
  public long countPresent(String key, List<?> items) throws IOException {
    long present = 0;
    for (int from = 0; from < items.size(); from += 10_000) {
      String reply =
          call("BF.MEXISTS", key, items.subList(from, Math.min(items.size(), from + 10_000)));
      if (!reply.startsWith("*")) {
        throw new IOException(reply);
      }
      present += Stream.of(reply.split(" ", -1)).filter(":1"::equals).count();
    }
    return present;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
