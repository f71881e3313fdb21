/** Real servers on loopback, for tests, examples and benchmarks. */
@NullMarked
package org.bitsieve.testing;

import org.jspecify.annotations.NullMarked;
