/** Stored bytes to UTF-8 text: compression and charsets. Not API. */
@NullMarked
package org.bitsieve.input.stream;

import org.jspecify.annotations.NullMarked;
