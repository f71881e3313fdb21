package org.bitsieve.redis;

import java.io.IOException;
import java.nio.file.Path;
import org.bitsieve.bloom.internal.Shape;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.Container;
import org.bitsieve.store.internal.Words;

/** A verified file of kind {@code bloom}, mapped. */
record BloomFile(Shape shape, KeyHasher hasher, Words words) {
  static BloomFile open(Path path) throws IOException {
    Container file = Container.map(path, Workspace.defaults()).verify();
    if (!file.type().equals(Shape.BLOCKED)) {
      throw new IllegalArgumentException(
          path
              + " is of kind "
              + file.type()
              + ", and only bloom can be shared; build it with --keys or --kind bloom");
    }
    return file.decode(
        root -> new BloomFile(Shape.of(root, Shape.BLOCKED), file.hasher(), root.words()));
  }
}
