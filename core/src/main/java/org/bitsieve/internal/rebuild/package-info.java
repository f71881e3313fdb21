/** When a guard rebuilds its filter, and the threads that do it. */
@NullMarked
package org.bitsieve.internal.rebuild;

import org.jspecify.annotations.NullMarked;
