package org.bitsieve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedOutputStream;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Each process has a heap of 256 MiB, about what the launcher gives for {@code --memory 16m}. */
@Timeout(120)
class SmallMemoryTest extends CommandTest {
  private Result dedupeLinesOf(int bytes) throws Exception {
    try (Writer out = Files.newBufferedWriter(dir.resolve("lines"))) {
      for (int i = 0; i < 8; i++) {
        out.append("x".repeat(bytes - 1)).append(Integer.toString(i % 7)).append('\n');
      }
    }
    return shell("\"$@\"", "dedupe", "lines", "--memory", "16m", "-o", "/dev/null");
  }

  @Test
  void aLongLineFitsOrIsRefused() throws Exception {
    assertThat(dedupeLinesOf(7 << 20).err()).startsWith("8 rows read, 7 kept");
    dedupeLinesOf(20 << 20).failsWith("lines, line 1", "raise --memory");
  }

  @Test
  void aLargeFooterIsRefusedBeforeItIsRead() throws Exception {
    int length = 33_000_000;
    byte[] magic = "PAR1".getBytes(StandardCharsets.US_ASCII);
    ByteBuffer file = ByteBuffer.allocate(length + 13).order(ByteOrder.LITTLE_ENDIAN);
    file.put(magic).put((byte) 0x15).position(5 + length).putInt(length).put(magic);
    Files.write(dir.resolve("t"), file.array());

    shell("\"$@\"", "count", "t", "--column", "id").failsWith("footer", "raise --memory");
  }

  @Test
  void aZipOfVeryManyFilesIsRefusedBeforeItIsListed() throws Exception {
    try (ZipOutputStream zip =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(dir.resolve("t"))))) {
      for (int i = 0; i < 70_000; i++) {
        zip.putNextEntry(new ZipEntry("file" + i));
      }
    }

    shell("\"$@\"", "count", "t", "--memory", "16m").failsWith("list of files", "raise --memory");
  }
}
