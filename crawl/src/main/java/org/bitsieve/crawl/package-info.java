/** A crawler's {@link org.bitsieve.crawl.SeenSet}. */
@NullMarked
package org.bitsieve.crawl;

import org.jspecify.annotations.NullMarked;
