package org.bitsieve.spi;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.exact.ExactKind;
import org.bitsieve.internal.container.Container;
import org.bitsieve.internal.container.Parts;
import org.bitsieve.internal.segments.HasSegments;
import org.bitsieve.internal.segments.SegmentChanges;
import org.bitsieve.internal.segments.Segments;
import org.bitsieve.key.AddressType;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/** An exact index that runs of {@code dedupe} add to, and that knows the time of each run. */
public final class StateFile {
  /** The keys that are left of one run. Those that no run has saved yet have no time. */
  public record Run(@Nullable Instant time, long keys) {}

  private final Parts parts;
  private final Segments stored;
  private Segments seen;

  private StateFile(Parts parts, Segments stored) {
    this.parts = parts;
    this.stored = stored;
    seen = stored;
  }

  /**
   * Maps a file if it fits the workspace, and else reads it on demand. To save it later, lock it
   * first.
   */
  public static StateFile read(Path path, Workspace workspace) throws IOException {
    Container file =
        Files.size(path) <= workspace.memory()
            ? Container.map(path, workspace)
            : Container.readOnDemandOrLoad(path, Segments.TYPE, workspace);
    return new StateFile(
        file.parts(), file.decode(root -> Segments.restore(root, file.hasher(), workspace)));
  }

  /** Returns an index's runs, oldest first. */
  public static List<Run> runsOf(ExactIndex index) {
    return HasSegments.of(index).runs().stream()
        .map(run -> new Run(run.time() == 0 ? null : Instant.ofEpochMilli(run.time()), run.keys()))
        .toList();
  }

  /** Writes the first run's keys as a new state. The caller commits. */
  public static void create(ExactIndex keys, Instant now, OutputFile file) throws IOException {
    HasSegments.of(keys).stamp(now.toEpochMilli()).writeTo(file.output());
  }

  /** Forgets the runs of this time or earlier, and returns how many keys they had. */
  public long forget(Instant upTo) {
    seen = seen.forget(upTo.toEpochMilli());
    return stored.keys() - seen.keys();
  }

  /** Returns the keys that are not forgotten. */
  public ExactIndex index() {
    return ExactKind.indexOf(seen);
  }

  /** Adds keys that {@link #index} denied, unless nothing changes. The caller commits. */
  public void add(ExactIndex fresh, Instant now, OutputFile file) throws IOException {
    Segments keys = HasSegments.of(fresh);
    // A text with several addresses is denied if any of them is new.
    Segments all =
        (seen.options().type() == AddressType.EMAIL
                ? SegmentChanges.union(seen, List.of(keys))
                : SegmentChanges.withNewKeys(seen, keys))
            .stamp(now.toEpochMilli());
    if (!all.isSameAs(stored)) {
      all.update(parts, file.file);
    }
  }
}
