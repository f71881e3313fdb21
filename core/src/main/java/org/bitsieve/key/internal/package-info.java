/** Internal: Java values as batches of keys. */
@NullMarked
package org.bitsieve.key.internal;

import org.jspecify.annotations.NullMarked;
