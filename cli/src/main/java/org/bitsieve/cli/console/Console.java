package org.bitsieve.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.bitsieve.spi.OutputFile;
import org.jspecify.annotations.Nullable;

/** The standard streams: data goes to stdout, and all else to stderr. */
public final class Console {
  /** Whoever read stdout has gone, as {@code head} does. That is no error. */
  public static final class ClosedPipeException extends IOException {}

  private final InputStream in;
  private final LineWriter out;
  private final PrintStream err;
  private final String terminals;
  private final boolean isSystem;
  private boolean statusShown;
  private boolean silent;
  private volatile @Nullable StopAction stopAction;

  /** {@code terminals} holds the numbers of the streams that are terminals, such as "12". */
  public Console(InputStream in, OutputStream out, OutputStream err, String terminals) {
    isSystem = out instanceof StandardOutput;
    this.in = in;
    this.out = new LineWriter(out);
    this.err = new PrintStream(err, true, UTF_8);
    this.terminals = terminals;
  }

  public static Console system() {
    return new Console(
        new FileInputStream(FileDescriptor.in),
        new StandardOutput(),
        new FileOutputStream(FileDescriptor.err),
        // Java cannot ask this of one stream, so the launcher does.
        System.getProperty("bitsieve.terminals", ""));
  }

  public InputStream in() {
    return in;
  }

  public LineWriter out() {
    return out;
  }

  /** Tells whether stdout goes to this input, and that is a regular file. */
  public boolean outIs(String input) throws IOException {
    return isSystem && OldFile.is(Path.of("/dev/fd/1"), input);
  }

  @Nullable Pipe outPipe() {
    return isSystem ? Pipe.ofStdout() : null;
  }

  public boolean outIsTerminal() {
    return terminals.contains("1");
  }

  public boolean errIsTerminal() {
    return terminals.contains("2");
  }

  public void println(String line) throws IOException {
    out.write((line + "\n").getBytes(UTF_8));
  }

  /** Writes one line to stderr. Control characters in it cannot act on the terminal. */
  public synchronized void note(String line) {
    status("");
    if (!silent) {
      err.print(Text.printable(line) + "\n");
    }
  }

  /** Shows a line on stderr that the next one replaces; the empty line clears it. */
  public synchronized void status(String line) {
    if (!silent && (statusShown || !line.isEmpty())) {
      err.print("\r" + line + "\033[K");
      statusShown = !line.isEmpty();
    }
  }

  /** What a command does when a signal stops it. */
  public interface StopAction {
    void run() throws IOException;
  }

  public void onStop(StopAction action) {
    stopAction = action;
  }

  /** Called as the JVM ends, for whatever reason. */
  public void stop() throws IOException {
    silence();
    try {
      if (stopAction != null) {
        stopAction.run();
      }
    } finally {
      OutputFile.abandonAll();
    }
  }

  /** After Ctrl-C, the errors that come of stopping are noise. */
  private synchronized void silence() {
    status("");
    silent = true;
  }

  private static final class StandardOutput extends OutputStream {
    private final OutputStream out = new FileOutputStream(FileDescriptor.out);

    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      try {
        out.write(bytes, offset, length);
      } catch (IOException e) {
        // The error's own text is in the user's language, so the kind of file decides.
        throw Pipe.ofStdout() != null
            ? new ClosedPipeException()
            : new IOException("cannot write to standard output: " + e.getMessage(), e);
      }
    }
  }
}
