/** Reads keys from users' files. Start at {@link org.bitsieve.input.KeyReader}. */
module org.bitsieve.input {
  requires transitive org.bitsieve;
  requires com.fasterxml.jackson.core;
  requires com.github.luben.zstd_jni;
  requires de.siegmar.fastcsv;
  requires org.apache.commons.compress;
  requires org.apache.commons.io;
  requires org.tukaani.xz;

  exports org.bitsieve.input;
}
