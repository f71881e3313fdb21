/** Internal: integers, batches and packed lists of keys. */
@NullMarked
package org.bitsieve.internal.keys;

import org.jspecify.annotations.NullMarked;
