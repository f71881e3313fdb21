/** What the suites share: keys, timed processes, JMH runs and printed tables. */
@NullMarked
package org.bitsieve.bench.harness;

import org.jspecify.annotations.NullMarked;
