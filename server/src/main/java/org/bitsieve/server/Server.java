package org.bitsieve.server;

import static java.util.Objects.requireNonNull;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.util.NetUtil;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.bitsieve.server.command.Commands;
import org.bitsieve.server.config.ServerSettings;
import org.bitsieve.server.context.Services;
import org.bitsieve.server.journal.Journal;
import org.bitsieve.server.journal.StateFolder;
import org.bitsieve.server.journal.Writer;
import org.bitsieve.server.keyspace.Keyspace;
import org.bitsieve.server.session.Connection;
import org.bitsieve.server.session.LoopTasks;
import org.jspecify.annotations.Nullable;

/**
 * A running server for RedisBloom's BF.* and CF.* commands. docs/server.md lists its guarantees.
 */
public final class Server implements Closeable {
  private static final int POOL_THREADS = 4;
  private static final int LISTING_MILLIS = 250;

  static {
    // LuaJ's jar cannot be a module, and a named module does not read the class path unasked.
    Server.class.getModule().addReads(Server.class.getClassLoader().getUnnamedModule());
  }

  /** In the order of closing. */
  private final Deque<Closeable> parts = new ArrayDeque<>();

  private final VitalThreads threads = new VitalThreads();
  private final Channel listener;
  private volatile boolean closing;

  private Server(ServerSettings settings) throws IOException {
    try {
      SslContext tls = tls(settings.tls());
      listener = listen(load(settings), tls);
    } catch (IOException | RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  /**
   * Loads the keys and starts to listen.
   *
   * @throws IOException if the folder is in use, its journal is damaged, or the port is taken
   */
  public static Server start(ServerSettings settings) throws IOException {
    return new Server(settings);
  }

  /** Returns where it listens. */
  public InetSocketAddress address() {
    return (InetSocketAddress) listener.localAddress();
  }

  /**
   * Waits until the server is closed.
   *
   * @throws IllegalStateException if one of its threads has died; you should then close it
   */
  public void awaitClose() {
    Throwable failure = threads.await();
    if (failure != null || !closing) {
      throw new IllegalStateException(
          "the server stopped, as one of its threads died"
              + (failure == null ? "" : " of " + failure),
          failure);
    }
  }

  private static @Nullable SslContext tls(ServerSettings.@Nullable Tls files) throws IOException {
    try {
      return files == null
          ? null
          : SslContextBuilder.forServer(files.certificate().toFile(), files.key().toFile()).build();
    } catch (IllegalArgumentException e) {
      throw new IOException(e.getMessage() + "; give PEM files, with the key in PKCS #8", e);
    }
  }

  private Services load(ServerSettings settings) throws IOException {
    Path dir = settings.dir();
    if (!Files.isDirectory(dir) && (settings.readOnly() || Files.exists(dir))) {
      throw new IOException(dir + " is not a folder; give the folder that holds the filters");
    }
    Keyspace keys = new Keyspace(settings.workspace());
    Journal journal = null;
    if (!settings.readOnly() || !Files.notExists(dir.resolve(StateFolder.NAME))) {
      StateFolder state = StateFolder.take(dir, settings.readOnly());
      parts.push(state);
      if (settings.readOnly()) {
        Journal.replay(state.journal(), keys);
      } else {
        journal = state.openJournal(keys);
      }
    }
    Writer writer = new Writer(keys, journal, settings.notes(), threads.named("bitsieve-writer"));
    writer.start();
    parts.push(writer);
    return Services.of(settings, keys, writer, Commands.all());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The listing ends with its pool.
  private Channel listen(Services services, @Nullable SslContext tls) throws IOException {
    ExecutorService pool = Executors.newFixedThreadPool(POOL_THREADS);
    parts.push(pool::shutdown);
    ScheduledExecutorService lister = Executors.newSingleThreadScheduledExecutor();
    parts.push(lister::shutdown);
    services.files().list(0);
    lister.scheduleWithFixedDelay(
        threads.guarded(services.files()::refresh),
        LISTING_MILLIS,
        LISTING_MILLIS,
        TimeUnit.MILLISECONDS);
    // The other cores are for the writer, the pool and the kernel's share of the network.
    int loopCount = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
    EventLoopGroup loops =
        new MultiThreadIoEventLoopGroup(
            loopCount, threads.named("bitsieve-loop"), NioIoHandler.newFactory());
    parts.push(
        () ->
            loops
                .shutdownGracefully(0, 5, TimeUnit.SECONDS)
                .awaitUninterruptibly(10, TimeUnit.SECONDS));
    Map<Executor, LoopTasks> tasks = new HashMap<>();
    loops.forEach(loop -> tasks.put(loop, new LoopTasks(loop, services.writer())));
    InetSocketAddress address = services.settings().address();
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loops)
            .channel(NioServerSocketChannel.class)
            .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
            .childOption(ChannelOption.SO_KEEPALIVE, true)
            .childHandler(
                new ChannelInitializer<SocketChannel>() {
                  @Override
                  protected void initChannel(SocketChannel channel) {
                    if (tls != null) {
                      channel.pipeline().addLast(tls.newHandler(channel.alloc()));
                    }
                    Connection.accept(
                        channel, services, pool, requireNonNull(tasks.get(channel.eventLoop())));
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new IOException(
          "cannot listen on "
              + NetUtil.toSocketAddressString(address)
              + ": "
              + bound.cause().getMessage()
              + "; choose another port or address",
          bound.cause());
    }
    return bound.channel();
  }

  /** Closes every connection and frees the folder. All that was acknowledged is on disk already. */
  @Override
  public synchronized void close() throws IOException {
    closing = true;
    Closeable part = parts.poll();
    if (part != null) {
      try {
        part.close();
      } finally {
        close();
      }
    }
  }
}
