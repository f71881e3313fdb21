package org.bitsieve.key;

/** A key is not of the form that the filter holds. */
public final class InvalidKeyException extends IllegalArgumentException {
  private final int index;

  public InvalidKeyException(String message, int index) {
    super(message);
    this.index = index;
  }

  InvalidKeyException at(int place) {
    return new InvalidKeyException(String.valueOf(getMessage()), place);
  }

  /** Returns the key's place in its batch; 0 for a single key. */
  public int index() {
    return index;
  }
}
