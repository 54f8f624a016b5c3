package io.lakeviews.contracts.engine;

import io.lakeviews.contracts.names.NameContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * CREATE SHORTCUT, or with no target DROP SHORTCUT.
 *
 * @param lenient whether IF EXISTS or IF NOT EXISTS was given
 */
public record ShortcutRequest(
        NameContext context, List<String> name, @Nullable String target, boolean lenient) {}
