package org.bitsieve.input.sheet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamException;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.stream.Zip;
import org.bitsieve.key.ByteSlices;
import org.jspecify.annotations.Nullable;

/** An Office Open XML workbook: its sheets, and the text and formats that they share. */
public final class Workbook {
  /*
   * This reads the XML itself. Java's libraries for workbooks mix phonetic guides into text, give no
   * sign of formulas that were never calculated, or refuse the strict format.
   */

  /** Real workbooks unpack to 5 to 30 times their size. */
  private static final int MAX_RATIO = 200;

  private static final long ALWAYS_ALLOWED = 32 << 20;

  /** Its part is null for a chart. */
  public record Sheet(String name, boolean isHidden, Zip.@Nullable Member part) {}

  /** {@code type} is the last word of the relationship's type. */
  private record Link(String id, String type, Zip.@Nullable Member part) {}

  private final Map<String, Zip.Member> parts = new HashMap<>();
  private final List<Sheet> sheets = new ArrayList<>();
  private final ByteSlices sharedText = new ByteSlices();
  private final List<CellFormat> styles = new ArrayList<>();
  final long maxBytes;
  boolean countsFrom1904;

  /** Set by programs that leave it to Excel to calculate. */
  boolean awaitsCalculation;

  private Workbook(Zip zip, long storedBytes) {
    zip.members().forEach(part -> parts.put(part.name().toLowerCase(Locale.ROOT), part));
    maxBytes = ALWAYS_ALLOWED + MAX_RATIO * storedBytes;
  }

  public static boolean isIn(Zip zip) throws IOException {
    return (zip.has("_rels/.rels") || zip.has("xl/workbook.xml"))
        && new Workbook(zip, 0).mainPart() != null;
  }

  /** Reads all but the sheets' rows, of an archive that {@link #isIn has one}. */
  public static Workbook open(Zip zip, long storedBytes, Options options) throws IOException {
    Workbook book = new Workbook(zip, storedBytes);
    long left = book.maxBytes;
    for (Zip.Member part : zip.members()) {
      left -= part.size();
      if (part.size() < 0 || left < 0) {
        throw tooLarge();
      }
    }
    Zip.Member main = Objects.requireNonNull(book.mainPart());
    List<Link> links = book.linksOf(main.name());
    Xml.read(main, xml -> book.readSheets(xml, links));
    for (Link link : links) {
      if (link.part != null && link.type.equals("sharedStrings")) {
        options.requireHeap(3 * link.part.size(), "the workbook's text", "save the sheet as CSV");
        Xml.read(link.part, book::readSharedText);
      } else if (link.part != null && link.type.equals("styles")) {
        Xml.read(link.part, book::readStyles);
      }
    }
    return book;
  }

  static BadInput tooLarge() {
    return new BadInput(
        "the workbook unpacks to over "
            + MAX_RATIO
            + " times its size, or has a row of over 16 MiB; save the sheet as CSV");
  }

  private Zip.@Nullable Member mainPart() throws IOException {
    for (Link link : linksOf("")) {
      if (link.type.equals("officeDocument")
          && link.part != null
          && link.part.name().endsWith(".xml")
          && Xml.read(link.part, Xml::name).equals("workbook")) {
        return link.part;
      }
    }
    return null;
  }

  private List<Link> linksOf(String owner) throws IOException {
    String name = owner.replaceFirst("[^/]*$", "_rels/$0.rels").toLowerCase(Locale.ROOT);
    Zip.Member list = parts.get(name);
    if (list == null) {
      throw BadInput.damaged("workbook", new IOException("it lacks " + name));
    }
    return Xml.read(
        list,
        xml -> {
          List<Link> links = new ArrayList<>();
          for (; xml.nextChild("Relationship"); xml.skip()) {
            String type = xml.attribute("Type").replaceFirst(".*/", "");
            links.add(new Link(xml.attribute("Id"), type, resolve(owner, xml)));
          }
          return links;
        });
  }

  private Zip.@Nullable Member resolve(String owner, Xml link) {
    if (link.attribute("TargetMode").equals("External")) {
      return null;
    }
    URI target = uri("/" + owner).resolve(uri(link.attribute("Target")));
    return parts.get(target.getPath().substring(1).toLowerCase(Locale.ROOT));
  }

  private static URI uri(String path) {
    return URI.create(path.replace('\\', '/').replace(" ", "%20"));
  }

  private Workbook readSheets(Xml xml, List<Link> links) throws XMLStreamException, BadInput {
    while (xml.nextChild()) {
      countsFrom1904 |= xml.name().equals("workbookPr") && xml.isSet("date1904");
      awaitsCalculation |= xml.name().equals("calcPr") && xml.isSet("fullCalcOnLoad");
      for (; xml.nextChild("sheet"); xml.skip()) {
        String id = xml.attribute("id");
        Link link = links.stream().filter(one -> one.id.equals(id)).findAny().orElse(null);
        boolean hasRows = link != null && link.type.equals("worksheet");
        if (link != null && hasRows && link.part == null) {
          throw BadInput.damaged("workbook", new IOException("a sheet is missing"));
        }
        boolean isHidden = xml.attribute("state").toLowerCase(Locale.ROOT).endsWith("hidden");
        sheets.add(
            new Sheet(xml.attribute("name"), isHidden, link != null && hasRows ? link.part : null));
      }
    }
    return this;
  }

  private Workbook readSharedText(Xml xml) throws XMLStreamException, BadInput {
    while (xml.nextChild("si")) {
      byte[] text = xml.richText().getBytes(UTF_8);
      sharedText.append(text, 0, text.length);
    }
    return this;
  }

  private Workbook readStyles(Xml xml) throws XMLStreamException {
    Map<Integer, CellFormat> formats = new HashMap<>();
    while (xml.nextChild()) {
      String list = xml.name();
      for (; xml.nextChild(); xml.skip()) {
        if (list.equals("numFmts")) {
          formats.put(xml.integer("numFmtId", -1), CellFormat.of(xml.attribute("formatCode")));
        } else if (list.equals("cellXfs")) {
          styles.add(formats.computeIfAbsent(xml.integer("numFmtId", 0), CellFormat::builtIn));
        }
      }
    }
    return this;
  }

  String sharedText(int index) throws BadInput {
    if (index < 0 || index >= sharedText.size()) {
      throw new BadInput("some of the workbook's text is missing; save it again from its source");
    }
    return new String(sharedText.data(), sharedText.offset(index), sharedText.length(index), UTF_8);
  }

  CellFormat format(int style) {
    return style >= 0 && style < styles.size() ? styles.get(style) : CellFormat.GENERAL;
  }

  public List<Sheet> sheets() {
    return sheets;
  }

  /** Returns the sheets that are not hidden, and have a value. */
  public List<Sheet> filledSheets() throws IOException {
    List<Sheet> filled = new ArrayList<>();
    for (Sheet sheet : sheets) {
      if (!sheet.isHidden && sheet.part != null && SheetReader.hasValue(this, sheet.part)) {
        filled.add(sheet);
      }
    }
    return filled;
  }

  /** Returns the sheets that the option names: by a name, a number from 1, or "all". */
  public List<Sheet> choose(@Nullable String option, List<Sheet> filled, Options options)
      throws BadInput {
    Stream<Sheet> matches =
        option == null
            ? sheets.stream().filter(one -> !one.isHidden)
            : Stream.concat(
                sheets.stream().filter(one -> one.name.equalsIgnoreCase(option)),
                sheets.stream().filter(one -> option.equals("" + (sheets.indexOf(one) + 1))));
    Sheet chosen = matches.findFirst().orElse(null);
    String remedy =
        options.named("; give {sheet} all, or one of ")
            + sheets.stream().map(one -> '"' + one.name + '"').collect(joining(", "));
    if (chosen == null && "all".equalsIgnoreCase(option)) {
      return filled;
    } else if (chosen == null) {
      throw new BadInput("it has no such sheet" + remedy);
    } else if (chosen.part == null
        || (option == null && sheets.size() > 1 && !filled.contains(chosen))) {
      throw new BadInput("sheet \"" + chosen.name + "\" is empty, or is a chart" + remedy);
    } else if (option == null && options.isLaterInput() && filled.size() > 1) {
      throw new BadInput("it has several sheets" + remedy);
    }
    return List.of(chosen);
  }
}
