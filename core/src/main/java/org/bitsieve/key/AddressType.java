package org.bitsieve.key;

import java.util.Locale;

/**
 * What keys are, if they are addresses. Each then has one form, and a lookup also finds the listed
 * keys that cover it. Text that is not of the type causes an {@link InvalidKeyException}; blank
 * text is the empty key.
 *
 * <p>Such a lookup asks for several keys, so a filter takes more space to keep its rate: about 4
 * more bits per key for emails, and 10 for the others.
 */
public enum AddressType {
  /**
   * An email address, in any letter case or Unicode form, also as {@code Name <address>} or {@code
   * mailto:address}. A text with several is added as each of them, and is found if any is there.
   * The rate holds for up to eight.
   */
  EMAIL(8),

  /**
   * A domain name, in any letter case, in Unicode or punycode, with or without a final dot; or the
   * host of a URL or an email address. It is also found by a listed parent.
   */
  DOMAIN(128),

  /** An IPv4 or IPv6 address, or a CIDR block. It is also found by a listed block that holds it. */
  IP(128);

  /** The most keys that a lookup is planned to ask for. A power of two divides a rate exactly. */
  final int maxProbes;

  AddressType(int maxProbes) {
    this.maxProbes = maxProbes;
  }

  /** A switch, so that a program loads only the one that it uses. */
  Syntax syntax() {
    return switch (this) {
      case EMAIL -> EmailSyntax.INSTANCE;
      case DOMAIN -> DomainSyntax.INSTANCE;
      case IP -> IpSyntax.INSTANCE;
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
