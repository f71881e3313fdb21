package org.bitsieve.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.junit.jupiter.api.Test;

class RunsTest {
  @Test
  void agreesWithParquetsOwnCoderBothWays() throws IOException {
    Random random = new Random(3);
    for (int trial = 0; trial < 2000; trial++) {
      int width = 1 + random.nextInt(24);
      int[] numbers = new int[1 + random.nextInt(700)];
      int meanRun = 1 << random.nextInt(9);
      for (int i = 0; i < numbers.length; i++) {
        numbers[i] =
            i > 0 && random.nextInt(meanRun) > 0 ? numbers[i - 1] : random.nextInt(1 << width);
      }

      ByteBuffer ours = ByteBuffer.allocate(Runs.maxBytes(numbers.length, width));
      Runs.encode(Arrays.copyOf(numbers, numbers.length + Runs.GROUP), numbers.length, width, ours);
      var decoder =
          new RunLengthBitPackingHybridDecoder(
              width, new ByteArrayInputStream(ours.array(), 0, ours.position()));
      int[] read = new int[numbers.length];
      try (var encoder =
          new RunLengthBitPackingHybridEncoder(
              width, 64, 1 << 20, HeapByteBufferAllocator.getInstance())) {
        for (int i = 0; i < numbers.length; i++) {
          read[i] = decoder.readInt();
          encoder.writeInt(numbers[i]);
        }
        ByteBuffer theirs = ByteBuffer.wrap(encoder.toBytes().toInputStream().readAllBytes());
        assertThat(Arrays.copyOf(Runs.decode(theirs, width, numbers.length), numbers.length))
            .isEqualTo(numbers);
        assertThat(theirs.hasRemaining()).isFalse();
      }
      assertThat(read).isEqualTo(numbers);
    }
  }
}
