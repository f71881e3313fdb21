/** What every input format implements and produces. Not API. */
@NullMarked
package org.bitsieve.input.batch;

import org.jspecify.annotations.NullMarked;
