package org.bitsieve.bitmap;

import java.util.Set;
import org.bitsieve.filter.FilterKind;
import org.bitsieve.internal.kind.Definition;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.Section;

/** The definition of the kind that both forms of bitmap share. */
final class BitmapKind {
  static final Definition DEFINITION =
      new Definition(
          Bitmap.NAME,
          Bitmap.class,
          Set.of(FilterKind.Option.RANGE),
          Set.of(Definition.Trait.GROWS, Definition.Trait.EXACT, Definition.Trait.FASTEST),
          s -> DenseBitmap.plan(s.range().min(), s.range().max()),
          s ->
              s.range == null
                  ? CompressedBitmap.create(s.workspace)
                  : DenseBitmap.create(s.range.min(), s.range.max(), s.workspace),
          s ->
              s.range == null
                  ? Bitmap.builder(s.workspace)
                  : Bitmap.builder(s.range.min(), s.range.max(), s.workspace),
          (section, hasher, workspace) -> restore(section, workspace));

  private BitmapKind() {}

  private static Bitmap restore(Section section, Workspace workspace) {
    Section form = section.expect(Bitmap.NAME, 1).child(0);
    return form.type().equals(DenseBitmap.FORM)
        ? DenseBitmap.restore(form, section.param(0, 0, Long.MAX_VALUE), workspace)
        : new CompressedBitmap(Packed.restore(form, section.params().get(0), workspace), workspace);
  }
}
