package io.lakeviews.catalog.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeviews.catalog.schedules.Schedule;
import io.lakeviews.catalog.store.CatalogStore.Kind;
import io.lakeviews.lake.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArrangementsTest {
    private static final String HELD = "default.sales.dbo.held";

    private Path folder;
    private TestSettings settings;
    private CatalogStore store;

    @BeforeEach
    void open(@TempDir Path lake) throws IOException {
        folder = Files.createDirectories(lake.resolve("default/Sales.Lakehouse/_lakeviews"))
                .resolve("arrangements");
        settings = TestSettings.on(lake.toString());
        store = settings.openStore();
    }

    @AfterEach
    void close() {
        store.close();
    }

    @Test
    void opensTheFirstFormatWhichANewDatabaseLeavesAlone() throws IOException {
        Files.createDirectory(folder);
        for (Path sample : Disk.children(Path.of("src/test/resources/arrangements/1"))) {
            Files.copy(sample, folder.resolve(sample.getFileName()));
        }
        Arrangements arrangements = restart();

        List<Arrangements.Copy> lost = arrangements.lost("default");
        assertThat(lost).extracting(Arrangements.Copy::id).containsExactly("d1", HELD, "s1");
        assertThat(lost.get(2).as(Schedule.class).configuration().times()).containsExactly("02:30");
        lost.forEach(copy -> arrangements.put(copy.kind(), copy.body()));
        assertThat(restart().lost("default")).isEmpty();
    }

    @Test
    void copiesWhatTheFirstReleaseStoredAndDeletesTheCopyWithIt() {
        store.put(Kind.PAUSE, HELD, HELD);
        Arrangements arrangements = restart();
        assertThat(Disk.children(folder))
                .singleElement()
                .satisfies(file -> assertThat(file)
                        .hasContent(Files.readString(Path.of("src/test/resources/arrangements/1/pause.json"))));

        arrangements.delete(Kind.PAUSE, HELD);
        restart();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aCopyThatTheLakeRefusedIsWrittenLater() throws IOException {
        Files.createFile(folder);
        Arrangements arrangements = restart();
        arrangements.put(Kind.PAUSE, HELD);
        arrangements.flush();
        Files.delete(folder);

        new Arrangements(store, settings).flush();
        assertThat(Disk.children(folder)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"'{\"format\":2}', Upgrade Lakeviews", "'{}', Mend or remove it", "'{\"form', Mend or remove it"})
    void namesAFileThatItCannotUse(String content, String remedy) throws IOException {
        Files.writeString(Files.createDirectory(folder).resolve("odd.json"), content);

        assertThatThrownBy(() -> restart().lost("default")).hasMessageContainingAll("odd.json", remedy);
    }

    private Arrangements restart() {
        store.flush();
        Arrangements arrangements = new Arrangements(store, settings);
        arrangements.copyMissing();
        return arrangements;
    }
}
