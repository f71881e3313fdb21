package org.bitsieve.formats;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** What a block filter needs of a block. */
record BitcoinBlock(String hash, List<byte[]> outputScripts) {
  private static final int HEADER_BYTES = 80;
  private static final int OUTPOINT_BYTES = 36;

  static BitcoinBlock read(ByteBuffer in) {
    byte[] header = new byte[HEADER_BYTES];
    in.get(header);
    List<byte[]> scripts = new ArrayList<>();
    for (int transactions = Wire.readCount(in); transactions > 0; transactions--) {
      readTransaction(in, scripts);
    }
    return new BitcoinBlock(BitcoinHashes.show(BitcoinHashes.of(header)), scripts);
  }

  private static void readTransaction(ByteBuffer in, List<byte[]> scripts) {
    skip(in, Integer.BYTES);
    int inputs = Wire.readCount(in);
    // No inputs is the marker of a transaction with witnesses, and a flag byte follows it.
    boolean hasWitnesses = inputs == 0;
    if (hasWitnesses) {
      skip(in, 1);
      inputs = Wire.readCount(in);
    }
    for (int i = 0; i < inputs; i++) {
      skip(in, OUTPOINT_BYTES);
      skip(in, Wire.readCount(in));
      skip(in, Integer.BYTES);
    }
    for (int outputs = Wire.readCount(in); outputs > 0; outputs--) {
      skip(in, Long.BYTES);
      scripts.add(Wire.readBytes(in));
    }
    for (int i = 0; hasWitnesses && i < inputs; i++) {
      for (int items = Wire.readCount(in); items > 0; items--) {
        skip(in, Wire.readCount(in));
      }
    }
    skip(in, Integer.BYTES);
  }

  private static void skip(ByteBuffer in, int bytes) {
    if (bytes > in.remaining()) {
      throw new BufferUnderflowException();
    }
    in.position(in.position() + bytes);
  }
}
