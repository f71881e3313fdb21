package org.bitsieve.cli.filters;

import java.io.IOException;
import java.nio.file.Path;
import org.bitsieve.Bitsieve;
import org.bitsieve.bitmap.Bitmap;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Text;
import org.bitsieve.cli.keys.KeyFeed;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.RemovableFilter;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.store.Workspace;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Remove keys from a counting, cuckoo, bitmap or exact filter; a repeated line counts once.",
      "From a counting or cuckoo filter, remove only keys that were added: any other can make an added one look absent.",
      "An exact index may keep a removed key's bytes; merge FILE -o FILE erases them."
    },
    footer = {
      "  bitsieve remove sessions.sieve logged-out.txt",
      "  bitsieve remove ids.sieve -k 42"
    })
public final class RemoveCommand extends ChangeCommand {
  @Option(
      names = "--force",
      description =
          "Go on even if some keys are not in the filter. Added keys may then look absent.")
  boolean force;

  private long removed;
  private long absent;

  @Override
  public int run(Console console) throws IOException {
    Workspace workspace = memory.workspace();
    Filter filter =
        Bitsieve.update(Path.of(file), workspace, loaded -> remove(console, loaded, workspace));
    console.note(Text.summary(file, filter) + Text.format("; removed %,d", removed));
    if (absent > 0) {
      console.note(
          Text.format(
              "%s not in %s. If keys that were never added are removed, some that were can look absent",
              Text.count(absent, "key") + (absent == 1 ? " was" : " were"), file));
    }
    return 0;
  }

  private Filter remove(Console console, Filter filter, Workspace workspace) throws IOException {
    KeyFeed unwanted = keys(console, filter);
    if (filter instanceof ExactIndex index) {
      ExactIndex rest =
          index.difference(unwanted.into(ExactIndex.builder(index.hasher(), workspace)), workspace);
      removed = index.health().keys() - rest.health().keys();
      return rest;
    } else if (filter instanceof Bitmap set) {
      removed = set.count();
      set.andNot(unwanted.into(Bitmap.builder(workspace)));
      removed -= set.count();
    } else if (filter instanceof RemovableFilter removable) {
      unwanted.asSet(filter.hasher(), workspace).feed(keys -> remove(removable, keys));
    } else {
      throw new IllegalArgumentException(
          file
              + ": kind "
              + filter.kind()
              + " cannot remove keys; build it with --kind cuckoo or exact");
    }
    return filter;
  }

  private void remove(RemovableFilter filter, ByteSlices keys) {
    boolean[] found = new boolean[keys.size()];
    filter.remove(keys, found);
    for (int i = 0; i < found.length; i++) {
      if (!found[i] && !force) {
        // Other keys that were never added may test present, and would take what belongs to others.
        throw new IllegalArgumentException(
            Text.format(
                "%s does not hold %s, so nothing was removed: removing keys that were never added, or are removed already, makes others look absent; correct the list, or give --force",
                file, Text.key(keys, i)));
      }
      removed += found[i] ? 1 : 0;
      absent += found[i] ? 0 : 1;
    }
  }
}
