/** Builds, joins and shards on Spark. */
@NullMarked
package org.bitsieve.example;

import org.jspecify.annotations.NullMarked;
