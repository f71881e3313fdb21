/** Output: the standard streams, files, and figures as people read them. */
@NullMarked
package org.bitsieve.cli.console;

import org.jspecify.annotations.NullMarked;
