/** The cuckoo filter: small, with removal. */
@NullMarked
package org.bitsieve.cuckoo;

import org.jspecify.annotations.NullMarked;
