/** Bitsieve's filters and their files. Start at {@code org.bitsieve.Bitsieve}. */
module org.bitsieve {
  requires com.dynatrace.hash4j;
  requires static transitive org.jspecify;

  exports org.bitsieve.key;
}
