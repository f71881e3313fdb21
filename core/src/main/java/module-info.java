/** Bitsieve's filters and their files. Start at {@link org.bitsieve.Bitsieve}. */
@SuppressWarnings("module") // The other modules are built after this one.
module org.bitsieve {
  requires com.dynatrace.hash4j;
  requires roaringbitmap;
  requires static transitive java.sql;
  requires static transitive org.jspecify;

  exports org.bitsieve;
  exports org.bitsieve.bitmap;
  exports org.bitsieve.bloom;
  exports org.bitsieve.composite;
  exports org.bitsieve.cuckoo;
  exports org.bitsieve.exact;
  exports org.bitsieve.filter;
  exports org.bitsieve.fuse;
  exports org.bitsieve.guard;
  exports org.bitsieve.key;
  exports org.bitsieve.store;
  exports org.bitsieve.spi to
      org.bitsieve.formats,
      org.bitsieve.input,
      org.bitsieve.micrometer,
      org.bitsieve.mysql,
      org.bitsieve.redis,
      org.bitsieve.server,
      org.bitsieve.spark;

  uses org.bitsieve.internal.serial.SerializedFilter.Reader;
  uses org.bitsieve.spi.BinaryLog;

  provides org.bitsieve.internal.serial.SerializedFilter.Reader with
      org.bitsieve.AnyKindReader;
}
