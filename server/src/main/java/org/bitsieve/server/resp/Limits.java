package org.bitsieve.server.resp;

/** What one client may make the server hold. */
public final class Limits {
  /** For a request, for a transaction, and for the replies that a client has not read. */
  public static final int BYTES = 64 << 20;

  public static final String BYTES_TEXT = "64 MiB";
  public static final int ARGUMENTS = 1 << 21;

  /** For an inline request, a key's name, and any request from a client that has not logged in. */
  public static final int SMALL_BYTES = 64 << 10;

  static final int PATTERN_BYTES = 1024;
  public static final int LOGIN_SECONDS = 10;

  private Limits() {}
}
