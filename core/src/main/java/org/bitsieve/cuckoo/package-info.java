/** The cuckoo filter, which is small and can remove keys. */
@NullMarked
package org.bitsieve.cuckoo;

import org.jspecify.annotations.NullMarked;
