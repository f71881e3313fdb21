/** The Spark benchmark. */
@NullMarked
package org.bitsieve.bench.spark;

import org.jspecify.annotations.NullMarked;
