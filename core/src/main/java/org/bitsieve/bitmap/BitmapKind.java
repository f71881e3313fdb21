package org.bitsieve.bitmap;

import java.util.Set;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.filter.Definition;
import org.bitsieve.internal.filter.Definition.Trait;
import org.bitsieve.store.Workspace;

/**
 * Defines the kind that both forms of bitmap share for {@link org.bitsieve.Kind}.
 *
 * @hidden
 */
@SuppressWarnings("exports") // It is not API.
public final class BitmapKind {
  private BitmapKind() {}

  public static Definition bitmap() {
    return new Definition(
        Bitmap.class,
        Set.of(Trait.GROWS, Trait.EXACT, Trait.FASTEST),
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
  }

  private static Bitmap restore(Section section, Workspace workspace) {
    Section form = section.expect(Bitmap.NAME, 1).child(0);
    return form.type().equals(DenseBitmap.FORM)
        ? DenseBitmap.restore(form, section.param(0, 0, Long.MAX_VALUE), workspace)
        : new CompressedBitmap(Packed.restore(form, section.params().get(0)), workspace);
  }
}
