package io.lakeviews.lake;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeviews.contracts.names.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RelocationTest {
    private static final TableName TABLE = TableName.parse("raw.dbo.t");
    private static final TableName LINK = TableName.parse("main.dbo.link");

    @TempDir
    Path folder;

    private Lake original;
    private Lake copy;

    @BeforeEach
    void createLake() throws IOException {
        original = new Lake(folder.resolve("first home/lake"));
        copy = new Lake(folder.resolve("second/lake"));
        Files.createDirectories(original.table(TABLE));
        Files.createDirectories(original.table(LINK).getParent());
    }

    @Test
    void aShortcutInACopyLeadsToTheCopy() throws IOException {
        Shortcut.create(original, original.table(LINK), original.table(TABLE));
        copy();

        assertReadsItself(original);
        assertReadsItself(copy);
    }

    @Test
    void soDoesOneOfTheFirstReleaseWhicheverLakeStartsFirst() throws IOException {
        linkAsTheFirstRelease();
        copy();
        start(original);
        start(copy);

        assertThat(Files.readSymbolicLink(original.table(LINK))).isRelative();
        assertReadsItself(original);
        assertReadsItself(copy);
    }

    @Test
    void evenIfShortcutsMayLeadToTheOriginal() throws IOException {
        linkAsTheFirstRelease();
        copy();
        start(copy, folder);

        assertReadsItself(copy);
    }

    @Test
    void andInALakeThatWasMoved() throws IOException {
        linkAsTheFirstRelease();
        copy();
        Disk.delete(original.root());
        start(copy);

        assertReadsItself(copy);
    }

    @Test
    void aShortcutThatWasMeantForAnotherLakeStays() throws IOException {
        copy();
        Shortcut.create(copy, copy.table(LINK), original.table(TABLE));
        start(copy, original.root());
        assertThat(Files.readSymbolicLink(copy.table(LINK))).isEqualTo(original.table(TABLE));

        // That lake is only unmounted.
        Disk.delete(original.root());
        Files.delete(copy.root().resolve(".lakeviews-root.json"));
        start(copy, original.root());
        assertThat(Files.readSymbolicLink(copy.table(LINK))).isEqualTo(original.table(TABLE));
    }

    @Test
    void readsEachStoredFormat() throws IOException {
        Path record = Files.createDirectories(original.table(LINK)).resolve("_lakeviews_shortcut.json");
        Files.writeString(record, "{\"format\":1,\"target\":\"/mnt/t\"}");
        assertThat(original.followed(LINK)).isEqualTo(Path.of("/mnt/t"));
        Files.writeString(record, "{\"format\":2,\"target\":\"default/raw.Lakehouse/Tables/dbo/t\"}");
        assertThat(original.followed(LINK)).isEqualTo(original.table(TABLE));

        Disk.delete(original.table(LINK));
        Files.createSymbolicLink(original.table(LINK), Path.of("/former/default/raw.Lakehouse/Tables/dbo/t"));
        Files.writeString(original.root().resolve(".lakeviews-root.json"), "{\"format\":1,\"path\":\"/former\"}");
        start(original, Path.of("/former"));
        assertReadsItself(original);
    }

    @Test
    void aStoredFolderMeansTheOneInThisLake() {
        String files = "default/main.Lakehouse/Files/in";

        assertThat(Relocation.here(copy, original.root().resolve(files)))
                .isEqualTo(copy.root().resolve(files));
    }

    private void linkAsTheFirstRelease() throws IOException {
        Files.createSymbolicLink(original.table(LINK), original.table(TABLE));
    }

    private void copy() throws IOException {
        Files.createDirectories(copy.root().getParent());
        try (Stream<Path> places = Files.walk(original.root())) {
            for (Path place : places.toList()) {
                Files.copy(place, copy.root().resolve(original.root().relativize(place)), LinkOption.NOFOLLOW_LINKS);
            }
        }
    }

    private static void start(Lake lake, Path... outsideRoots) throws IOException {
        new Relocation(lake, List.of(outsideRoots)).mendLinks();
    }

    private static void assertReadsItself(Lake lake) throws IOException {
        assertThat(lake.followed(LINK).toRealPath()).isEqualTo(lake.table(TABLE).toRealPath());
    }
}
