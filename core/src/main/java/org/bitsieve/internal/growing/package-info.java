/** Internal: fixed tables that are followed by one that expands, and the cuckoo slots of both. */
@NullMarked
package org.bitsieve.internal.growing;

import org.jspecify.annotations.NullMarked;
