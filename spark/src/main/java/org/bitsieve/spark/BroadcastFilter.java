package org.bitsieve.spark;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.bitsieve.Bitsieve;
import org.bitsieve.filter.Filter;
import org.bitsieve.key.Key;
import org.bitsieve.spi.Disk;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/**
 * A Bitsieve filter of any kind that is sent once to each executor. Use it to test a column of
 * integers, strings or binaries. A null gives false, and a value of another type fails the query.
 */
public final class BroadcastFilter {
  private static final String COMPARES_BYTES =
      "a filter compares bytes; cast the column to the default collation";

  private final SparkSession spark;
  private final UserDefinedFunction test;

  private BroadcastFilter(SparkSession spark, UserDefinedFunction test) {
    this.spark = spark;
    this.test = test;
  }

  /**
   * Broadcasts the filter as it is now. Spark frees it once no query refers to it.
   *
   * @throws IllegalArgumentException if it is another tool's filter
   */
  public static BroadcastFilter of(SparkSession spark, Filter filter) {
    Broadcast<Parcel> parcel =
        JavaSparkContext.fromSparkContext(spark.sparkContext()).broadcast(new Parcel(filter));
    return new BroadcastFilter(
        spark, functions.udf(new Test(parcel), DataTypes.BooleanType).asNonNullable());
  }

  /** Returns a boolean column that is false where the value is surely absent. */
  public Column mightContain(Column key) {
    // Spark folds this check away when it plans the query.
    Column refusal = functions.raise_error(functions.lit(COMPARES_BYTES));
    return functions
        .when(functions.typeof(key).contains(ColumnKeys.COLLATE), refusal)
        .otherwise(test.apply(key));
  }

  /** Registers the same test as a SQL function of one argument. */
  public void register(String name) {
    spark.udf().register(name, test);
    // Only the builder of a call sees its argument's type. Its input is a Seq, which each Scala has
    // elsewhere.
    FunctionRegistry registry = spark.sessionState().functionRegistry();
    Function1<Object, Expression> plain =
        erased(registry.lookupFunctionBuilder(FunctionIdentifier.apply(name)).get());
    Function1<Object, Expression> checked =
        arguments -> {
          for (var all = ((scala.collection.Iterable<?>) arguments).iterator(); all.hasNext(); ) {
            if (all.next() instanceof Expression key && ColumnKeys.isCollated(key.dataType())) {
              throw new IllegalArgumentException(name + ": " + COMPARES_BYTES);
            }
          }
          return plain.apply(arguments);
        };
    registry.createOrReplaceTempFunction(name, erased(checked), "java_udf");
  }

  @SuppressWarnings("unchecked")
  private static <A> Function1<A, Expression> erased(Function1<?, Expression> builder) {
    return (Function1<A, Expression>) builder;
  }

  private static final class Test implements UDF1<@Nullable Object, Boolean> {
    private final Broadcast<Parcel> parcel;
    private transient @Nullable Filter filter;

    Test(Broadcast<Parcel> parcel) {
      this.parcel = parcel;
    }

    @Override
    public Boolean call(@Nullable Object value) throws IOException {
      if (filter == null) {
        filter = parcel.value().open();
      }
      return value != null
          && (value instanceof Long id
              ? filter.mightContain(id)
              : filter.mightContain(Key.of(value)));
    }
  }

  /** A filter's file in pieces, as no array holds 2 GiB; each executor reads it once. */
  private static final class Parcel implements Serializable {
    private final ArrayList<byte[]> pieces = new ArrayList<>();
    private transient @Nullable Filter filter;

    Parcel(Filter filter) {
      try {
        filter.writeTo(
            new OutputStream() {
              @Override
              public void write(int b) {
                pieces.add(new byte[] {(byte) b});
              }

              @Override
              public void write(byte[] bytes, int offset, int length) {
                pieces.add(Arrays.copyOfRange(bytes, offset, offset + length));
              }
            });
        if (!Disk.isFilter(bytes())) {
          throw new IllegalArgumentException(
              "a "
                  + filter.kind()
                  + " filter is another tool's, and cannot be broadcast; build one from its keys with SparkFilters.build");
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private InputStream bytes() {
      return new SequenceInputStream(
          Collections.enumeration(
              pieces.stream().<InputStream>map(ByteArrayInputStream::new).toList()));
    }

    synchronized Filter open() throws IOException {
      if (filter == null) {
        filter = Bitsieve.readFrom(bytes());
      }
      return filter;
    }
  }
}
