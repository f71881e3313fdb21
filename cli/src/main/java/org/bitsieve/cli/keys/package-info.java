/** A command's keys, read from its inputs. */
@NullMarked
package org.bitsieve.cli.keys;

import org.jspecify.annotations.NullMarked;
