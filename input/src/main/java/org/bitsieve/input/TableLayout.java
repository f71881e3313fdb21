package org.bitsieve.input;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the top of a table says about its rows.
 *
 * @param keyCells the key's columns, from 0
 * @param width the number of cells in the header, or else in the first row
 * @param separatorUnknown whether the table is taken to have one column only because its first rows
 *     show no separator
 */
record TableLayout(
    Dialect dialect,
    List<Integer> keyCells,
    int width,
    @Nullable Header header,
    boolean separatorUnknown) {}
