package org.bitsieve.redis.filter;

/** A piece is missing or another generation's. Only the manifest can tell a loss from a switch. */
public final class LostPiece extends RuntimeException {
  final int piece;

  LostPiece(int piece) {
    super(null, null, false, false);
    this.piece = piece;
  }
}
