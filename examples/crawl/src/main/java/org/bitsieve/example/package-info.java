/** A crawl that is killed and resumed. */
@NullMarked
package org.bitsieve.example;

import org.jspecify.annotations.NullMarked;
