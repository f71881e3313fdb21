/**
 * Filters on Spark: {@link org.bitsieve.spark.SparkFilters} for those that fit one executor, {@link
 * org.bitsieve.spark.ShardedFilters} for those that do not.
 */
@NullMarked
package org.bitsieve.spark;

import org.jspecify.annotations.NullMarked;
