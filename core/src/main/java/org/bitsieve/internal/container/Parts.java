package org.bitsieve.internal.container;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.bitsieve.internal.disk.AtomicFile;
import org.bitsieve.key.KeyHasher;

/**
 * Where the parts of a file lie. Such a file is a {@link Head} and a row of containers, to which a
 * change appends. The last is the top part, whose sections of the type {@link #TYPE} refer to
 * others.
 *
 * @param gaps where each part's gap begins, by the identity of the part's root
 * @param end the file's length as of its last complete change
 */
public record Parts(IdentityHashMap<Section, Long> gaps, long end) {
  static final String TYPE = "part";
  static final Parts NONE = new Parts(new IdentityHashMap<>(), 0);

  /** A file is written anew before its unused bytes pass an eighth of the others. */
  private static final int USED_PER_UNUSED = 8;

  /** Returns a section that stands for another, which is to be stored as a part. */
  public static Section of(Section root) {
    return Section.of(TYPE, List.of(root));
  }

  /** Undoes {@link #of}. */
  public static Section rootOf(Section part) {
    return part.expect(TYPE, 0).child(0);
  }

  /** Returns the size of the file that {@link #write} would make. */
  public static long size(KeyHasher hasher, Section root) {
    return new Addition(NONE, hasher, root).head.end();
  }

  /** Writes a whole file. */
  public static void write(KeyHasher hasher, Section root, OutputStream out) throws IOException {
    Addition addition = new Addition(NONE, hasher, root);
    out.write(addition.head.toBytes());
    addition.write(out);
  }

  /**
   * Makes this tree the content of the file that these parts were read from. It appends the parts
   * that are new if it can, and else writes the file anew. The caller commits.
   */
  public void update(KeyHasher hasher, Section root, AtomicFile file) throws IOException {
    Addition addition = new Addition(this, hasher, root);
    long used = size(hasher, root);
    boolean isWorthIt = end > 0 && addition.head.end() - used <= used / USED_PER_UNUSED;
    OutputStream out = isWorthIt ? file.append(end, addition.head.toBytes()) : null;
    if (out != null) {
      addition.write(out);
    } else {
      write(hasher, root, file.output());
    }
  }

  /** The parts that a file lacks, and their places. */
  private static final class Addition {
    private record Part(long gap, KeyHasher hasher, Section root) {}

    final Head head;
    private final Parts stored;
    private final List<Part> added = new ArrayList<>();
    private long end;

    Addition(Parts stored, KeyHasher hasher, Section root) {
      this.stored = stored;
      end = Math.max(Head.BYTES, stored.end);
      long top = add(hasher, withReferences(root));
      head = new Head(top, end);
    }

    private Section withReferences(Section section) {
      if (section.type().equals(TYPE)) {
        Long gap = stored.gaps.get(rootOf(section));
        return Section.of(
            TYPE, Words.NONE, gap != null ? gap : add(KeyHasher.DEFAULT, rootOf(section)));
      }
      List<Section> children = new ArrayList<>();
      for (Section child : section.children()) {
        children.add(withReferences(child));
      }
      return section.withChildren(children);
    }

    private long add(KeyHasher hasher, Section root) {
      long gap = end;
      added.add(new Part(gap, hasher, root));
      end = Head.afterGap(gap) + ContainerWriter.size(hasher, root);
      return gap;
    }

    void write(OutputStream out) throws IOException {
      for (Part part : added) {
        out.write(new byte[(int) (Head.afterGap(part.gap) - part.gap)]);
        ContainerWriter.write(part.hasher, part.root, out);
      }
    }
  }
}
