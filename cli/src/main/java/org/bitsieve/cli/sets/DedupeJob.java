package org.bitsieve.cli.sets;

import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Destination;
import org.bitsieve.cli.keys.Inputs;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/** What every form of {@code dedupe} works with. */
record DedupeJob(
    Console console,
    Inputs source,
    boolean emptyKeyIsNull,
    Destination to,
    KeyHasher options,
    Workspace workspace) {}
