/** The commands that dedupe, count and combine files. */
@NullMarked
package org.bitsieve.cli.sets;

import org.jspecify.annotations.NullMarked;
