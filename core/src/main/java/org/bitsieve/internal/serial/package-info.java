/** Internal: what lets a filter be serialized and compared, by way of its file. */
@NullMarked
package org.bitsieve.internal.serial;

import org.jspecify.annotations.NullMarked;
