/** The sizes of filters, and the cost of a tiny one. */
@NullMarked
package org.bitsieve.bench.sizes;

import org.jspecify.annotations.NullMarked;
