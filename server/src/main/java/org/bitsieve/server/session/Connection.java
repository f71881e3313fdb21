package org.bitsieve.server.session;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.SocketChannel;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.bitsieve.server.context.Client;
import org.bitsieve.server.context.Services;
import org.bitsieve.server.journal.Lane;
import org.bitsieve.server.journal.Writer;
import org.bitsieve.server.resp.Limits;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.spi.Disk;
import org.jspecify.annotations.Nullable;

/** Carries a session's bytes, and takes the session to the lane that it asks for. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write or close ends the connection.
public final class Connection extends ChannelInboundHandlerAdapter implements Writer.Job {
  /** Reading stops once this much is waiting for the session. */
  private static final int BACKLOG_BYTES = 256 << 10;

  /** The same, while the clients' shared memory is tight. */
  private static final int TIGHT_BACKLOG_BYTES = 4 << 10;

  /** Netty then tells exactly how much is unsent, and is unwritable only past our limit. */
  private static final WriteBufferWaterMark UNREAD =
      new WriteBufferWaterMark(Limits.BYTES, Limits.BYTES);

  private static final int LINGER_SECONDS = 2;

  private final SocketChannel channel;
  private final Services services;
  private final Client client;
  private final Executor pool;
  private final LoopTasks tasks;
  private final Queue<ByteBuf> backlog = new ArrayDeque<>();
  private final long writableWhenEmpty;
  private long backlogBytes;
  private long sessionBytes;

  /** Null once closed, so that its buffers are freed even while it waits in another's queue. */
  private volatile @Nullable ClientSession open;

  /** Whether the session is with another thread, or waiting to run again on this one. */
  private boolean busy;

  private boolean inputEnded;
  private boolean closing;
  private boolean awaitsSending;
  private @Nullable Lane next;

  private Connection(SocketChannel channel, ClientSession session, Executor pool, LoopTasks tasks) {
    this.tasks = tasks;
    this.channel = channel;
    this.pool = pool;
    open = session;
    services = session.services;
    client = session.client;
    channel.config().setWriteBufferWaterMark(UNREAD);
    writableWhenEmpty = channel.bytesBeforeUnwritable();
  }

  public static void accept(
      SocketChannel channel, Services services, Executor pool, LoopTasks tasks) {
    String address = NetUtil.toSocketAddressString(channel.remoteAddress());
    Consumer<String> eviction =
        error -> {
          services.settings().notes().accept("dropped " + address + ": " + error);
          tasks.addDrop(() -> drop(channel, error));
        };
    Client client = services.clients().join(address, eviction);
    (client == null ? services.traffic().rejectedConnections : services.traffic().connections)
        .increment();
    if (client == null) {
      sendError(channel, "ERR max number of clients reached");
      closeSoon(channel);
      return;
    }
    Connection connection =
        new Connection(channel, new ClientSession(services, client), pool, tasks);
    channel.closeFuture().addListener(closed -> connection.release());
    channel.pipeline().addLast(connection);
    client.loggedIn = services.settings().password() == null;
    if (!client.loggedIn) {
      Runnable check =
          () -> {
            if (!client.loggedIn) {
              drop(channel, "NOAUTH no login within " + Limits.LOGIN_SECONDS + " seconds");
            }
          };
      Future<?> timer = channel.eventLoop().schedule(check, Limits.LOGIN_SECONDS, TimeUnit.SECONDS);
      channel.closeFuture().addListener(closed -> timer.cancel(false));
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    if (closing) {
      bytes.release();
      return;
    }
    services.traffic().bytesIn.add(bytes.readableBytes());
    backlog.add(bytes);
    backlogBytes += bytes.capacity();
    if (backlogBytes > TIGHT_BACKLOG_BYTES
        && (backlogBytes > BACKLOG_BYTES || services.clients().isTight())) {
      channel.config().setAutoRead(false);
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    if (busy) {
      account();
    } else {
      feed();
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent) {
      inputEnded = true;
      channelReadComplete(context);
    }
  }

  private void release() {
    closing = true;
    open = null;
    services.clients().leave(client);
    backlog.forEach(ByteBuf::release);
    backlog.clear();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    channel.close();
  }

  private void feed() {
    ClientSession session = open;
    if (closing || session == null) {
      if (inputEnded) {
        closeOnceSent();
      }
      return;
    }
    for (ByteBuf bytes; (bytes = backlog.poll()) != null; ) {
      try {
        session.in.append(bytes);
      } finally {
        bytes.release();
      }
    }
    if (backlogBytes > TIGHT_BACKLOG_BYTES) {
      channel.config().setAutoRead(true);
    }
    backlogBytes = 0;
    runOnLoop();
  }

  private void runOnLoop() {
    write(Lane.LOOP);
    proceed();
  }

  private void proceed() {
    busy = false;
    ClientSession session = open;
    if (session == null || !send(session)) {
      return;
    }
    Lane lane = next;
    if (lane != null) {
      busy = true;
      handOver(lane);
    } else if (session.isEnding()) {
      closing = true;
      channel.config().setAutoRead(true);
      channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(sent -> closeSoon(channel));
    } else if (!backlog.isEmpty()) {
      busy = true;
      later(this::feed);
    } else if (inputEnded) {
      closeOnceSent();
    }
  }

  /** Returns false if the client is gone. */
  private boolean send(ClientSession session) {
    Replies out = session.out;
    if (out.size() > 0) {
      services.traffic().bytesOut.add(out.size());
      channel.writeAndFlush(
          out.moveTo(channel.alloc().ioBuffer(out.size())), channel.voidPromise());
    }
    // Many clients send a whole pipeline before they read, so unread replies cannot stop reading.
    if (channel.isActive() && channel.bytesBeforeWritable() > 0) {
      client.eviction.accept("ERR unread replies may take at most " + Limits.BYTES_TEXT);
      tasks.runDrops();
    }
    if (services.clients().isTight()) {
      session.in.trim();
      out.trim();
    }
    sessionBytes = session.held();
    account();
    return open != null;
  }

  private void account() {
    long unread = channel.isWritable() ? writableWhenEmpty - channel.bytesBeforeUnwritable() : 0;
    if (unread > 0 && !awaitsSending) {
      awaitsSending = true;
      channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(sent -> later(this::accountSent));
    }
    long held = sessionBytes + backlogBytes + unread;
    if (held != client.held) {
      services.clients().hold(client, held);
      tasks.runDrops();
    }
  }

  private void accountSent() {
    awaitsSending = false;
    account();
  }

  private void handOver(Lane lane) {
    switch (lane) {
      case LOOP -> later(this::runOnLoop);
      case POOL ->
          pool.execute(
              () -> {
                write(Lane.POOL);
                written(null);
              });
      case ADDER -> tasks.addWrite(this);
      case WRITER -> services.writer().submit(this);
    }
  }

  /** Unlike a plain task, a scheduled one lets the loop serve other connections first. */
  private void later(Runnable turn) {
    channel.eventLoop().schedule(() -> guard(turn), 0, TimeUnit.NANOSECONDS);
  }

  private void guard(Runnable turn) {
    try {
      turn.run();
    } catch (RuntimeException | OutOfMemoryError e) {
      channel.close();
    }
  }

  @Override
  public int write(Lane here) {
    ClientSession session = open;
    if (session == null) {
      return 0;
    }
    next = session.run(here);
    return session.out.size();
  }

  @Override
  public void written(@Nullable IOException failure) {
    ClientSession session = open;
    if (failure != null && session != null) {
      next = null;
      session.out.cutTo(0);
      session.end(
          "MISCONF the journal could not be synced, so writes with no reply yet may be lost: "
              + Disk.reason(failure));
    }
    try {
      channel.eventLoop().execute(() -> guard(this::proceed));
    } catch (RejectedExecutionException stopping) {
      // The connection is closed already.
    }
  }

  private void closeOnceSent() {
    closing = true;
    channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
  }

  /** Closing with unread input would reset the connection, and the last reply could be lost. */
  private static void closeSoon(SocketChannel channel) {
    channel.shutdownOutput();
    channel.eventLoop().schedule(() -> channel.close(), LINGER_SECONDS, TimeUnit.SECONDS);
  }

  private static void sendError(Channel channel, String error) {
    Replies reply = new Replies();
    reply.error(error);
    channel.writeAndFlush(reply.view());
  }

  private static void drop(Channel channel, String error) {
    sendError(channel, error);
    // This passes by TLS, which would keep the unread replies for seconds to say goodbye.
    ChannelHandlerContext first = channel.pipeline().firstContext();
    if (first != null) {
      first.close();
    }
  }
}
