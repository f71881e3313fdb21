package org.bitsieve.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bitsieve.input.Reading.columns;
import static org.bitsieve.input.Reading.lines;
import static org.bitsieve.input.Reading.source;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import org.bitsieve.input.stream.BulkInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(30)
class KeyReaderTest {
  @TempDir Path folder;

  @Test
  void throwsTheFirstFailureInInputOrderWithItsLine() {
    String text = "ok\n\n".repeat(300_000) + "bad\n".repeat(300_000);
    KeyReader reader =
        new KeyReader(List.of(source("a", "ok\n"), source("ids.txt", text)), InputFormat.LINES);

    assertThatThrownBy(() -> reader.read(KeyReaderTest::refuseBad, (chunk, nothing) -> {}))
        .isInstanceOf(InputException.class)
        .hasMessage("ids.txt, line 600001: \"bad\\x1b\" is no good");
  }

  @Test
  void aWorkersFailureComesBeforeMalformedTextBelowIt() {
    KeyReader reader =
        new KeyReader(
            List.of(source("in", "ok\nbad\né\n".getBytes(ISO_8859_1))), InputFormat.LINES);

    assertThatThrownBy(() -> reader.read(KeyReaderTest::refuseBad, (chunk, nothing) -> {}))
        .hasMessageStartingWith("in, line 2:");
  }

  @Test
  void failsAtOnceThoughThePipeIsIdle() {
    Pipe pipe = new Pipe();
    pipe.send("a\n");
    Error error = new OutOfMemoryError();
    KeyReader reader = new KeyReader(List.of(Source.of("pipe", pipe)), InputFormat.LINES);

    assertThatThrownBy(
            () ->
                reader.read(
                    chunk -> null,
                    (chunk, nothing) -> {
                      throw error;
                    }))
        .isSameAs(error);
  }

  @Test
  void deliversRecordsAsTheyArrive() throws Exception {
    assertPrompt(lines(), "a\n", "b\n");
    assertPrompt(lines(), "\ufeffa\n", "b\n");
    assertPrompt(columns("k"), "k,n\na,1\n", "\"b\",\"2\n3\"\n");
    assertPrompt(columns("k"), "k\na\n", "b\n");
    assertPrompt(columns("2"), "1,a\n2,\"b", "\"\n");
    assertPrompt(columns("2").header(true), "n;k\n1;a\n", "2;b\n");
    assertPrompt(lines().jsonFields(List.of("/0")), "[\"a\"]\n", "[\"b\"]\n");
  }

  @Test
  void checksEveryFileBeforeReadingAny() {
    for (Path wrong : List.of(folder.resolve("missing"), folder)) {
      KeyReader reader =
          new KeyReader(List.of(source("a", "x\n"), Source.of(wrong)), InputFormat.LINES);

      assertThatThrownBy(() -> reader.read(chunk -> null, (chunk, nothing) -> {}))
          .isInstanceOf(InputException.class)
          .hasMessageStartingWith(wrong + ": ");
      assertThat(reader.bytesRead()).isZero();
    }
  }

  @Test
  void countsBytesAsStored() throws IOException {
    Path file = folder.resolve("keys.gz");
    writeCompressed(file);
    Source source = Source.of(file);
    KeyReader reader = new KeyReader(List.of(source), InputFormat.LINES);

    reader.read(chunk -> null, (chunk, nothing) -> {});

    assertThat(source.size()).hasValue(Files.size(file));
    assertThat(reader.bytesRead()).isEqualTo(Files.size(file));
  }

  @Test
  void readsANamedPipe() throws Exception {
    assumeTrue(Files.isExecutable(Path.of("/usr/bin/mkfifo")), "there is no mkfifo");
    Path fifo = folder.resolve("pipe.gz");
    assertThat(new ProcessBuilder("/usr/bin/mkfifo", fifo.toString()).start().waitFor()).isZero();
    FutureTask<Reading> reading = new FutureTask<>(() -> Reading.of(lines(), Source.of(fifo)));
    new Thread(reading).start();

    writeCompressed(fifo);

    assertThat(reading.get().keys).hasSize(1000);
    assertThat(Source.of(fifo).size()).isEmpty();
  }

  private static void writeCompressed(Path file) throws IOException {
    try (OutputStream out = Compression.compress(Files.newOutputStream(file), file.toString())) {
      out.write("key\n".repeat(1000).getBytes(UTF_8));
    }
  }

  private static Void refuseBad(Chunk chunk) throws InputException {
    for (int i = 0; i < chunk.keys().size(); i++) {
      if (chunk.keys().length(i) == 3) {
        throw chunk.error(i, "\"bad\u001b\" is no good");
      }
    }
    return null;
  }

  /** The first piece must yield the key a, and the second b, each before more is sent. */
  private static void assertPrompt(InputFormat.Builder format, String first, String second)
      throws Exception {
    Pipe pipe = new Pipe();
    BlockingQueue<String> keys = new LinkedBlockingQueue<>();
    FutureTask<Void> read =
        new FutureTask<>(
            () -> {
              new KeyReader(List.of(Source.of("pipe", pipe)), format.build())
                  .read(
                      chunk -> new String(chunk.keys().copy(0), UTF_8),
                      (chunk, key) -> keys.add(key));
              return null;
            });
    new Thread(read).start();

    pipe.send(first);
    assertThat(keys.take()).isEqualTo("a");
    pipe.send(second);
    assertThat(keys.take()).isEqualTo("b");
    pipe.send("");
    read.get();
  }

  /** Blocks until something is sent; the empty string ends it. */
  private static final class Pipe extends BulkInputStream {
    private final BlockingQueue<byte[]> pieces = new LinkedBlockingQueue<>();
    private ByteArrayInputStream piece = new ByteArrayInputStream(new byte[0]);

    void send(String text) {
      pieces.add(text.getBytes(UTF_8));
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      try {
        if (piece.available() == 0) {
          piece = new ByteArrayInputStream(pieces.take());
        }
      } catch (InterruptedException e) {
        throw new InterruptedIOException();
      }
      return piece.read(buffer, offset, length);
    }
  }
}
