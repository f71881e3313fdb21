/** Keys out of users' files. */
@NullMarked
package org.bitsieve.input;

import org.jspecify.annotations.NullMarked;
