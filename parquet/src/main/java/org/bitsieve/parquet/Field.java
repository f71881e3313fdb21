package org.bitsieve.parquet;

import static org.bitsieve.parquet.ParquetFiles.check;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/**
 * A column of a file's schema.
 *
 * @param name with those of the structs around it, joined by dots
 * @param index its place among the columns
 * @param maxLevel the definition level of a value that is not null
 * @param maxRepetition how many lists and maps it lies in
 */
record Field(String name, int index, SchemaElement element, int maxLevel, int maxRepetition) {
  private static final int MAX_DEPTH = 100;

  static List<Field> allIn(List<SchemaElement> schema) throws IOException {
    List<Field> all = new ArrayList<>();
    Iterator<SchemaElement> elements = schema.iterator();
    collect(elements, new Field("", 0, elements.next(), 0, 0), 0, all);
    return all;
  }

  private static void collect(
      Iterator<SchemaElement> elements, Field group, int depth, List<Field> all)
      throws IOException {
    check(depth < MAX_DEPTH, "its schema is too deep");
    for (int i = 0; i < group.element.getNum_children(); i++) {
      SchemaElement element = elements.next();
      FieldRepetitionType repetition = element.getRepetition_type();
      Field field =
          new Field(
              depth == 0 ? element.getName() : group.name + "." + element.getName(),
              all.size(),
              element,
              group.maxLevel + (repetition == FieldRepetitionType.REQUIRED ? 0 : 1),
              group.maxRepetition + (repetition == FieldRepetitionType.REPEATED ? 1 : 0));
      if (element.getNum_children() == 0 && element.isSetType()) {
        all.add(field);
      }
      collect(elements, field, depth + 1, all);
    }
  }

  Type type() {
    return element.getType();
  }

  /** Returns the bytes of each value, with a whole one for a boolean; or 0 if they vary. */
  int width() {
    return switch (type()) {
      case BOOLEAN -> 1;
      case INT32, FLOAT -> Integer.BYTES;
      case INT64, DOUBLE -> Long.BYTES;
      case INT96 -> Long.BYTES + Integer.BYTES;
      case FIXED_LEN_BYTE_ARRAY -> element.getType_length();
      case BYTE_ARRAY -> 0;
    };
  }

  boolean isInteger() {
    return type() == Type.INT32 || type() == Type.INT64;
  }

  /** Tells whether its values are text or bytes, with no other meaning. */
  boolean isBytes() {
    return (type() == Type.BYTE_ARRAY || type() == Type.FIXED_LEN_BYTE_ARRAY)
        && typeName()
            .matches(
                type() == Type.BYTE_ARRAY
                    ? "STRING|UTF8|ENUM|JSON|UNKNOWN|BYTE_ARRAY"
                    : "STRING|UTF8|FIXED_LEN_BYTE_ARRAY");
  }

  boolean isUnsigned() {
    return typeName().startsWith("UINT");
  }

  /** Returns its logical type, or else the older name for that, or else how it is stored. */
  String typeName() {
    LogicalType logical = element.getLogicalType();
    if (logical != null && logical.isSetINTEGER()) {
      return logical.getINTEGER().isIsSigned() ? "INTEGER" : "UINTEGER";
    } else if (logical != null && !(logical.isSetUNKNOWN() && element.isSetConverted_type())) {
      return String.valueOf(logical.getSetField());
    }
    return String.valueOf(element.isSetConverted_type() ? element.getConverted_type() : type());
  }
}
