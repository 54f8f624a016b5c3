package io.lakeviews.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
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
    void readsJupyterCellsByTheirLanguage() throws Exception {
        Path file = Files.writeString(folder.resolve("a.ipynb"), """
                {"metadata": {"language_info": {"name": "python"}}, "cells": [
                  {"cell_type": "markdown", "source": ["# Words"]},
                  {"cell_type": "code", "source": ["%%sql\\n", "SELECT 1"]},
                  {"cell_type": "code", "source": ["# Only a comment"]},
                  {"cell_type": "code", "source": "SELECT 2", "metadata": {"microsoft": {"language": "sparksql"}}}]}""");
        assertThat(SqlFile.read(file, false).sql()).isEqualToIgnoringWhitespace("SELECT 1; SELECT 2;");
    }
}
