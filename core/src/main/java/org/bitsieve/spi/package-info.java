/**
 * What Bitsieve's other modules need of core's internals. It is exported to them alone, and may
 * change in any release.
 */
@NullMarked
package org.bitsieve.spi;

import org.jspecify.annotations.NullMarked;
