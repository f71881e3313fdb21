/** Internal: keys read as integers, and lists of keys packed into one array. */
@NullMarked
package org.bitsieve.internal.keys;

import org.jspecify.annotations.NullMarked;
