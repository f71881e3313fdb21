package org.bitsieve.internal.container;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.bitsieve.store.InvalidFileException;

/** The tree of a file's sections, flattened with parents first, and where each one's words lie. */
record Directory(List<Entry> entries) {
  private static final int TYPE_BYTES = 16;
  private static final int ENTRY_BYTES = TYPE_BYTES + 24;
  private static final int MAX_DEPTH = 8;
  private static final int LINE_BYTES = 64;
  private static final int PAGE_BYTES = 4096;

  private static final int PAGED_WORDS = 1 << 19;

  record Entry(String type, List<Long> params, int children, long offset, long words) {
    long end() {
      return offset + words * Long.BYTES;
    }
  }

  /** Supplies the words of each entry, in the order of the file. */
  interface WordsOfEntry {
    Content words(Entry entry) throws IOException;
  }

  static List<Section> flatten(Section root) {
    List<Section> sections = new ArrayList<>(List.of(root));
    for (Section child : root.children()) {
      sections.addAll(flatten(child));
    }
    return sections;
  }

  /** Places the sections' words: large runs on pages, small ones on cache lines. */
  static Directory layOut(List<Section> sections, int notesBytes) {
    long end = (long) Header.BYTES + notesBytes;
    for (Section section : sections) {
      end += entryBytes(section.params());
    }
    List<Entry> entries = new ArrayList<>();
    for (Section s : sections) {
      long words = s.content().length();
      long alignment = words == 0 ? 1 : words >= PAGED_WORDS ? PAGE_BYTES : LINE_BYTES;
      long offset = (end + alignment - 1) & -alignment;
      entries.add(new Entry(s.type(), s.params(), s.children().size(), offset, words));
      end = offset + words * Long.BYTES;
    }
    return new Directory(entries);
  }

  private static int entryBytes(List<Long> params) {
    return ENTRY_BYTES + params.size() * Long.BYTES;
  }

  long bodyBytes() {
    return entries.get(entries.size() - 1).end();
  }

  /** Returns it after the notes, which its length and checksum cover too. */
  byte[] toBytes(byte[] notes) {
    int size = notes.length;
    for (Entry entry : entries) {
      size += entryBytes(entry.params);
    }
    if (size > Header.MAX_DIRECTORY_BYTES) {
      throw new IllegalArgumentException("too many parts for one file: " + entries.size());
    }
    ByteBuffer out = ByteBuffer.allocate(size).order(LITTLE_ENDIAN).put(notes);
    for (Entry entry : entries) {
      out.put(Arrays.copyOf(entry.type.getBytes(US_ASCII), TYPE_BYTES));
      out.putInt(entry.params.size()).putInt(entry.children);
      out.putLong(entry.offset).putLong(entry.words);
      entry.params.forEach(out::putLong);
    }
    return out.array();
  }

  static Directory parse(String source, Header header, byte[] bytes) throws InvalidFileException {
    if (bytes.length < header.directoryBytes()) {
      throw Chunks.damaged(source, "it is cut short");
    }
    if (Chunks.checksum(ByteBuffer.wrap(bytes)) != header.directoryChecksum()) {
      throw Chunks.damaged(source, "its directory fails its checksum");
    }
    ByteBuffer in = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
    Directory directory = new Directory(new ArrayList<>());
    if (!StoredNotes.restore(
            header.hasher(), header.parts(), in.slice(0, header.notesBytes()).order(LITTLE_ENDIAN))
        || !directory.parseSection(in.position(header.notesBytes()), header.bodyBytes(), 0)
        || in.hasRemaining()
        || directory.bodyBytes() != header.bodyBytes()) {
      throw Chunks.damaged(source, "its directory gives impossible lengths");
    }
    return directory;
  }

  private boolean parseSection(ByteBuffer in, long bodyBytes, int depth) {
    if (in.remaining() < ENTRY_BYTES || depth > MAX_DEPTH) {
      return false;
    }
    StringBuilder type = new StringBuilder();
    for (int i = 0; i < TYPE_BYTES; i++) {
      byte b = in.get();
      if (b != 0) {
        type.append(b > ' ' && b <= '~' ? (char) b : '?');
      }
    }
    int paramCount = in.getInt();
    int children = in.getInt();
    long offset = in.getLong();
    long words = in.getLong();
    long earliest = entries.isEmpty() ? Header.BYTES + in.capacity() : bodyBytes();
    if ((paramCount | children | words) < 0
        || paramCount > in.remaining() / Long.BYTES
        || offset < earliest
        || offset - earliest >= PAGE_BYTES
        || offset % (words == 0 ? Long.BYTES : LINE_BYTES) != 0
        || words > (bodyBytes - offset) / Long.BYTES) {
      return false;
    }
    List<Long> params = new ArrayList<>();
    for (int i = 0; i < paramCount; i++) {
      params.add(in.getLong());
    }
    entries.add(new Entry(type.toString(), params, children, offset, words));
    for (int i = 0; i < children; i++) {
      if (!parseSection(in, bodyBytes, depth + 1)) {
        return false;
      }
    }
    return true;
  }

  Section toTree(WordsOfEntry source) throws IOException {
    return toTree(entries.iterator(), source);
  }

  private static Section toTree(Iterator<Entry> entries, WordsOfEntry source) throws IOException {
    Entry entry = entries.next();
    Content words = source.words(entry);
    List<Section> children = new ArrayList<>();
    for (int i = 0; i < entry.children; i++) {
      children.add(toTree(entries, source));
    }
    return new Section(entry.type, entry.params, words, children);
  }
}
