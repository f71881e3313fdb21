package org.bitsieve.cli.console;

import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.file.Files;
import java.nio.file.Path;
import jdk.nio.Channels;
import org.jspecify.annotations.Nullable;

/**
 * The writing end of a pipe or a socket. What it has taken may never reach its reader.
 *
 * @param end null for a socket, which does not tell what its reader has taken
 */
record Pipe(@Nullable FileDescriptor end, @Nullable Closeable opened) implements Closeable {
  private static final int TYPE_BITS = 0xF000;
  private static final int FIFO = 0x1000;
  private static final int SOCKET = 0xC000;
  private static final int LONGEST_PAUSE_MILLIS = 50;

  /** Returns null if stdout is neither a pipe nor a socket. */
  static @Nullable Pipe ofStdout() {
    return switch (type(Path.of("/dev/fd/1"))) {
      case FIFO -> new Pipe(FileDescriptor.out, null);
      case SOCKET -> new Pipe(null, null);
      default -> null;
    };
  }

  /** Returns null if the path is not a pipe. Its reader sees no end until this is closed. */
  static @Nullable Pipe open(Path path) throws IOException {
    if (type(path) != FIFO) {
      return null;
    }
    FileOutputStream stream = new FileOutputStream(path.toFile(), true);
    return new Pipe(stream.getFD(), stream);
  }

  private static int type(Path path) {
    try {
      return (int) Files.getAttribute(path, "unix:mode") & TYPE_BITS;
    } catch (IOException | UnsupportedOperationException missingOrNotUnix) {
      return 0;
    }
  }

  /**
   * Waits until the reader has taken every byte, however slow it is. Only Linux tells that.
   *
   * @throws Console.ClosedPipeException if the reader has gone. One that wants all the bytes stays
   *     until the pipe is closed.
   */
  void awaitReader() throws IOException {
    if (end == null) {
      return;
    }
    // It only counts the unread bytes. Closing it would close the pipe.
    FileInputStream unread = new FileInputStream(end);
    try (Selector selector = Selector.open()) {
      // A writing end is reported as readable only when it has no reader.
      channel(end).configureBlocking(false).register(selector, SelectionKey.OP_READ);
      // Other processes may write to this end too, and they expect it to block.
      channel(end).configureBlocking(false).configureBlocking(true);
      boolean empty = false;
      for (int pause = 1; !empty; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
        empty = unread.available() == 0;
        if (selector.select(empty ? 1 : pause) > 0) {
          throw new Console.ClosedPipeException();
        }
      }
    }
  }

  private static SelectableChannel channel(FileDescriptor end) {
    return Channels.readWriteSelectableChannel(
        end,
        new Channels.SelectableChannelCloser() {
          @Override
          public void implCloseChannel(SelectableChannel channel) {}

          @Override
          public void implReleaseChannel(SelectableChannel channel) {}
        });
  }

  @Override
  public void close() throws IOException {
    if (opened != null) {
      opened.close();
    }
  }
}
