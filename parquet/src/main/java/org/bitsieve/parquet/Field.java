package org.bitsieve.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Column;
import org.bitsieve.input.batch.Options;

/**
 * A column of a file's schema.
 *
 * @param name with those of the structs around it, joined by dots
 * @param index its place among the columns
 * @param maxLevel the definition level of a value that is not null
 */
record Field(String name, int index, SchemaElement element, int maxLevel, boolean repeated) {
  private static final int MAX_DEPTH = 100;

  /** How a value becomes a key. */
  enum Form {
    BYTES,
    SIGNED,
    UNSIGNED,
    UUID
  }

  /** Returns the columns that the options name, or refuses those that cannot be keys. */
  static List<Field> choose(List<SchemaElement> schema, Options options) throws IOException {
    List<Field> all = new ArrayList<>();
    Iterator<SchemaElement> elements = schema.iterator();
    collect(elements, new Field("", 0, elements.next(), 0, false), 0, all);
    List<String> names = all.stream().map(Field::name).toList();
    String remedy =
        options.named("give {columns} one of ")
            + String.join(", ", names.subList(0, Math.min(50, names.size())));
    if (options.columns().isEmpty() || options.columns().get(0).isRange()) {
      throw new BadInput("this is a Parquet file; " + remedy);
    }
    List<Field> chosen = new ArrayList<>();
    for (Column column : options.columns()) {
      List<Integer> places = column.placesIn(names);
      if (places.size() != 1) {
        boolean isGroup = names.stream().anyMatch(name -> name.startsWith(column.text() + "."));
        String problem =
            isGroup
                ? " is a list, a map or a struct; "
                : places.isEmpty() ? " is not there; " : " is there twice; ";
        throw new BadInput("column \"" + column.text() + '"' + problem + remedy);
      }
      Field field = all.get(places.get(0));
      field.form();
      chosen.add(field);
    }
    return chosen;
  }

  private static void collect(
      Iterator<SchemaElement> elements, Field group, int depth, List<Field> all)
      throws IOException {
    ParquetFiles.check(depth < MAX_DEPTH, "its schema is too deep");
    for (int i = 0; i < group.element.getNum_children(); i++) {
      SchemaElement element = elements.next();
      FieldRepetitionType repetition = element.getRepetition_type();
      Field field =
          new Field(
              depth == 0 ? element.getName() : group.name + "." + element.getName(),
              all.size(),
              element,
              group.maxLevel + (repetition == FieldRepetitionType.REQUIRED ? 0 : 1),
              group.repeated || repetition == FieldRepetitionType.REPEATED);
      if (element.getNum_children() == 0 && element.isSetType()) {
        all.add(field);
      }
      collect(elements, field, depth + 1, all);
    }
  }

  Form form() throws BadInput {
    String type = repeated ? "LIST" : typeName();
    boolean isInteger = element.getType() == Type.INT32 || element.getType() == Type.INT64;
    if ((type.matches("STRING|UTF8|(FIXED_LEN_)?BYTE_ARRAY") && !isInteger)
        || (type.matches("ENUM|JSON") && element.getType() == Type.BYTE_ARRAY)) {
      return Form.BYTES;
    } else if (type.equals("UUID") && element.getType_length() == 2 * Long.BYTES) {
      return Form.UUID;
    } else if (type.matches("U?INT(EGER|_?(8|16|32|64))|UNKNOWN") && isInteger) {
      return type.startsWith("UINT") ? Form.UNSIGNED : Form.SIGNED;
    }
    throw new BadInput(
        "column \""
            + name
            + "\" is of type "
            + type
            + ", which has no single form as a key; cast it to text or an integer");
  }

  private String typeName() {
    LogicalType logical = element.getLogicalType();
    if (logical != null && logical.isSetINTEGER()) {
      return logical.getINTEGER().isIsSigned() ? "INTEGER" : "UINTEGER";
    } else if (logical != null && !(logical.isSetUNKNOWN() && element.isSetConverted_type())) {
      return String.valueOf(logical.getSetField());
    }
    return String.valueOf(
        element.isSetConverted_type() ? element.getConverted_type() : element.getType());
  }
}
