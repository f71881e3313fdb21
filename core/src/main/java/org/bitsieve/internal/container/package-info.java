/** Internal: the file format, and the words of its tables in each form of storage. */
@NullMarked
package org.bitsieve.internal.container;

import org.jspecify.annotations.NullMarked;
