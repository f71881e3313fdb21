/** Reads keys from users' files. Start at {@link org.bitsieve.input.KeyReader}. */
@SuppressWarnings("module") // bitsieve-parquet is built after this one.
module org.bitsieve.input {
  requires transitive org.bitsieve;
  requires com.fasterxml.aalto;
  requires com.fasterxml.jackson.core;
  requires java.xml;
  requires com.github.luben.zstd_jni;
  requires de.siegmar.fastcsv;
  requires org.apache.commons.compress;
  requires org.apache.commons.io;
  requires org.dhatim.fastexcel;
  requires org.tukaani.xz;

  exports org.bitsieve.input;
  exports org.bitsieve.input.batch to
      org.bitsieve.parquet;

  uses org.bitsieve.input.batch.ParquetSupport;
}
