package io.lakeviews.lake;

import io.lakeviews.contracts.names.Identifiers;
import io.lakeviews.contracts.names.NameContext;
import io.lakeviews.contracts.names.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Maps names to paths in OneLake's layout. Names ignore case, so a folder is found however it is spelled. */
public final class Lake {
    private static final String HIDDEN = "_lakeviews";

    private final Path root;

    public Lake(Path root) {
        this.root = root.toAbsolutePath().normalize();
    }

    public Path root() {
        return root;
    }

    public Path lakehouse(NameContext context) {
        return child(child(root, context.workspace()), context.lakehouse() + ".Lakehouse");
    }

    public Path schema(NameContext context) {
        return child(child(lakehouse(context), "Tables"), context.schema());
    }

    /** Where the table is, or would be created. */
    public Path table(TableName name) {
        return child(schema(NameContext.of(name)), name.table());
    }

    /** The folder that holds the hidden tables of one view or plain folder, beside its lakehouse's Tables. */
    public Path hidden(TableName owner, String id) {
        return lakehouse(NameContext.of(owner)).resolve(HIDDEN).resolve(Identifiers.checked(id));
    }

    private static Path child(Path parent, String name) {
        Path exact = parent.resolve(name);
        if (Files.exists(exact) || !Files.isDirectory(parent)) {
            return exact;
        }
        try (Stream<Path> children = Files.list(parent)) {
            return children.filter(child -> child.getFileName().toString().equalsIgnoreCase(name))
                    .min(Path::compareTo)
                    .orElse(exact);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
