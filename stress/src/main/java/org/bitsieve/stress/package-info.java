/** Races of two threads, which jcstress runs millions of times. */
@NullMarked
package org.bitsieve.stress;

import org.jspecify.annotations.NullMarked;
