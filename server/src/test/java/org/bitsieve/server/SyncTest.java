package org.bitsieve.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.bitsieve.bloom.BloomFilter;
import org.junit.jupiter.api.Test;

/** A crash of the process loses nothing without a sync, so only the JDK's own record shows one. */
class SyncTest extends ServerTest {
  private interface Action {
    void run() throws IOException;
  }

  private List<Path> syncedDuring(Action action) throws IOException {
    Path events = dir.resolve("events.jfr");
    try (Recording recording = new Recording()) {
      recording.enable("jdk.FileForce").withoutThreshold();
      recording.start();
      action.run();
      recording.stop();
      recording.dump(events);
    }
    return RecordingFile.readAllEvents(events).stream()
        .sorted(Comparator.comparing(RecordedEvent::getStartTime))
        .map(event -> Path.of(event.getString("path")).normalize())
        .toList();
  }

  @Test
  void eachAcknowledgedWriteIsSynced() throws IOException {
    List<Path> synced =
        syncedDuring(
            () -> {
              for (int i = 0; i < 20; i++) {
                expect("BF.ADD f item" + i + " -> :1");
              }
            });

    assertThat(synced).filteredOn(path -> path.endsWith("journal")).hasSizeGreaterThanOrEqualTo(20);
  }

  @Test
  void aSaveSyncsTheNewFileAndThenItsFolder() throws IOException {
    Path folder = Files.createDirectory(dir.resolve("saved")).toRealPath();

    List<Path> synced = syncedDuring(() -> BloomFilter.create(10, 0.01).save(folder.resolve("f")));

    assertThat(synced).hasSize(2).endsWith(folder);
    assertThat(synced.get(0).getParent()).isEqualTo(folder);
  }
}
