/** Filters that consist of other filters: scalable, expiring and layered. */
@NullMarked
package org.bitsieve.composite;

import org.jspecify.annotations.NullMarked;
