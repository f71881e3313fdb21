/** Whole processes, from their start to their exit. */
@NullMarked
package org.bitsieve.bench.jobs;

import org.jspecify.annotations.NullMarked;
