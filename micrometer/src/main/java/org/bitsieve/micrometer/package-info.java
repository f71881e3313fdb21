/** Micrometer meters for filters and guards, and a probe of the real error rate. */
@NullMarked
package org.bitsieve.micrometer;

import org.jspecify.annotations.NullMarked;
