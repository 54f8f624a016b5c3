package io.lakeviews.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lakeviews.contracts.errors.LakeviewsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlFileTest {
    @TempDir
    Path folder;

    @Test
    void readsFabricsGitFormatAndKeepsLineNumbers() throws Exception {
        Path file = Files.writeString(folder.resolve("notebook-content.py"), """
                # Fabric notebook source
                # METADATA ********************
                # META {"dependencies": {"lakehouse": {"default_lakehouse_name": "Sales"}}}
                # MARKDOWN ********************
                # Words
                # CELL ********************
                # MAGIC %%sql
                # MAGIC SELECT 1 -- one
                # METADATA ********************
                # META {"language": "sparksql"}
                # CELL ********************
                print("hello")
                # CELL ********************
                  %%sql
                SELECT 2;
                """.replace("\n", "\r\n"));
        assertThatThrownBy(() -> SqlFile.read(file, false)).hasMessageContaining("cell 2 is not SQL");
        SqlFile read = SqlFile.read(file, true);
        assertThat(read.lakehouse()).isEqualTo("Sales");
        assertThat(read.sql().lines().toList())
                .containsSubsequence("SELECT 1 -- one", ";", "SELECT 2;")
                .element(14)
                .isEqualTo("SELECT 2;");
    }

    @Test
    void aDamagedNotebookIsReadOrRefusedByName() throws Exception {
        Random random = new Random(Long.getLong("fuzz.seed", 1));
        Map<String, String> notebooks = Map.of(
                "a.ipynb", "{\"cells\": [{\"cell_type\": \"code\", \"source\": [\"%%sql\\n\", \"SELECT 1\"]}]}",
                "notebook-content.sql",
                        "-- Fabric notebook source\n-- CELL ****\n-- MAGIC %%sql\nSELECT 1\n-- CELL ****\n");
        for (int i = 0; i < Integer.getInteger("fuzz.cases", 1000); i++) {
            String name = i % 2 == 0 ? "a.ipynb" : "notebook-content.sql";
            byte[] bytes = notebooks.get(name).getBytes(UTF_8);
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            Path file = Files.write(folder.resolve(name), Arrays.copyOf(bytes, bytes.length - random.nextInt(3)));
            Throwable failure = catchThrowable(() -> SqlFile.read(file, false));
            if (failure != null) {
                assertThat(failure).isInstanceOf(LakeviewsException.class).hasMessageContaining(name);
            }
        }
    }

    @Test
    void readsJupyterCellsByTheirLanguage() throws Exception {
        Path file = Files.writeString(folder.resolve("a.ipynb"), """
                {"metadata": {"language_info": {"name": "python"}}, "cells": [
                  {"cell_type": "markdown", "source": ["# Words"]},
                  {"cell_type": "code", "source": ["%%sql\\n", "SELECT 1"]},
                  {"cell_type": "code", "source": ["# Only a comment"]},
                  {"cell_type": "code", "source": "SELECT 2", "metadata": {"microsoft": {"language": "sparksql"}}}]}""");
        assertThat(SqlFile.read(file, false).sql()).isEqualToIgnoringWhitespace("SELECT 1; SELECT 2;");
    }

    @Test
    void passesOverCellsThatRunNothing() throws Exception {
        Path git = Files.writeString(folder.resolve("notebook-content.sql"), """
            -- Fabric notebook source
            -- CELL ********************
            -- MAGIC %%md
            -- MAGIC Words; more words
            -- CELL ********************
            -- MAGIC %md Words
            -- CELL ********************
            -- MAGIC %%pyspark
            -- MAGIC # Nothing yet
            -- CELL ********************
            -- MAGIC %%SQL
            -- MAGIC SELECT 1
            """);
        Path jupyter = Files.writeString(folder.resolve("a.ipynb"), """
            {"cells": [
              {"cell_type": "code", "source": ["%%markdown\\n", "Words"]},
              {"cell_type": "code", "source": "%%html\\n<b>Words</b>"},
              {"cell_type": "code", "source": "Words", "metadata": {"microsoft": {"language": "markdown"}}},
              {"cell_type": "code", "source": "%%sql\\nSELECT 1"}]}""");

        assertThat(SqlFile.read(git, false).sql()).isEqualToIgnoringWhitespace("SELECT 1;");
        assertThat(SqlFile.read(jupyter, false).sql()).isEqualToIgnoringWhitespace("SELECT 1;");
    }
}
