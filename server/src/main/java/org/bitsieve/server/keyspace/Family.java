package org.bitsieve.server.keyspace;

import java.io.DataInputStream;
import java.io.IOException;

/** RedisBloom's two types of key. */
public enum Family {
  BLOOM('B', "MBbloom--"),
  CUCKOO('C', "MBbloomCF");

  public final byte code;
  public final String typeName;

  Family(char code, String typeName) {
    this.code = (byte) code;
    this.typeName = typeName;
  }

  public static Family read(DataInputStream in) throws IOException {
    byte code = in.readByte();
    for (Family family : values()) {
      if (family.code == code) {
        return family;
      }
    }
    throw new IllegalArgumentException("a key is of an unknown type");
  }
}
