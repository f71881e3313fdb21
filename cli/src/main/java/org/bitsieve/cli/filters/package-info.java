/** The commands that make, change, ask and serve filters. */
@NullMarked
package org.bitsieve.cli.filters;

import org.jspecify.annotations.NullMarked;
