/**
 * {@link org.bitsieve.Bitsieve} opens a file of any kind, and {@link org.bitsieve.FilterSpec} plans
 * and builds one.
 */
@NullMarked
package org.bitsieve;

import org.jspecify.annotations.NullMarked;
