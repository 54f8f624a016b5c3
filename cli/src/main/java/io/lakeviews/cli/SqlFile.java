package io.lakeviews.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.json.Json;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The SQL of a plain file or an exported notebook.
 *
 * @param lakehouse the notebook's default
 */
record SqlFile(String sql, @Nullable String lakehouse) {
    private static final Pattern GIT_HEADER =
            Pattern.compile("\\uFEFF?(--|#) (Fabric|Synapse Analytics) notebook source");
    private static final Pattern SECTION =
            Pattern.compile("(?:--|#) (?:PARAMETERS )?(CELL|MARKDOWN|METADATA) \\*{4,}\\s*");
    private static final Pattern LAKEHOUSE = Pattern.compile("\"default_lakehouse_name\"\\s*:\\s*\"([^\"]+)\"");
    private static final Pattern MAGIC = Pattern.compile("\\A\\s*%%(\\w+)");
    /** A cell that only shows text. */
    private static final Pattern PROSE = Pattern.compile("(?i)\\s*%%?(md|markdown|html|latex)(?![\\w-])");

    /** {@code line} is where it starts in the file, or 0 if lines mean nothing there. */
    private record Cell(String text, boolean sqlByDefault, int line) {}

    static boolean isOne(Path file) {
        return file.getFileName().toString().matches("(?i).*\\.(sql|ipynb)|notebook-content\\.py");
    }

    static SqlFile read(Path file, boolean skipOtherCells) throws IOException {
        String text;
        try {
            text = Files.readString(file);
        } catch (NoSuchFileException | CharacterCodingException e) {
            throw new LakeviewsException(
                    CommonError.INVALID_REQUEST,
                    e instanceof NoSuchFileException
                            ? "There is no file " + file + "."
                            : file + " is not UTF-8 text. Save it as UTF-8.",
                    e);
        }
        boolean jupyter = file.toString().toLowerCase(Locale.ROOT).endsWith(".ipynb");
        if (!jupyter
                && !GIT_HEADER.matcher(text).lookingAt()
                && !file.getFileName().toString().startsWith("notebook-content.")) {
            return new SqlFile(text, null);
        }
        StringBuilder sql = new StringBuilder();
        int number = 0;
        for (Cell cell : jupyter
                ? jupyterCells(file, text)
                : gitCells(text, file.toString().endsWith(".sql"))) {
            number++;
            if (PROSE.matcher(cell.text()).lookingAt()) {
                continue;
            }
            Matcher magic = MAGIC.matcher(cell.text());
            if (magic.find() ? magic.group(1).matches("(?i)(spark)?sql") : cell.sqlByDefault()) {
                // Blank lines keep the line numbers of errors true.
                sql.append("\n"
                                .repeat(Math.max(
                                        0,
                                        cell.line()
                                                - 1
                                                - (int) sql.chars()
                                                        .filter(c -> c == '\n')
                                                        .count())))
                        .append(cell.text()
                                .replaceFirst("\\A(\\s*)%%\\w+", "$1")
                                .stripTrailing())
                        .append("\n;");
            } else if (!skipOtherCells && hasCode(cell)) {
                throw new LakeviewsException(
                        CommonError.INVALID_REQUEST,
                        file + ": code cell " + number
                                + " is not SQL, so nothing was run. Give --skip-other-cells to run the SQL cells alone.");
            }
        }
        return new SqlFile(
                sql.toString(),
                LAKEHOUSE
                        .matcher(text)
                        .results()
                        .map(found -> found.group(1))
                        .findFirst()
                        .orElse(null));
    }

    /** A magic that names a language does nothing by itself. */
    private static boolean hasCode(Cell cell) {
        return cell.text()
                .lines()
                .map(String::strip)
                .anyMatch(line -> !line.matches("(?i)|(#|//).*|%%(pyspark|spark|sparkr)"));
    }

    private static List<Cell> jupyterCells(Path file, String text) {
        JsonNode notebook;
        try {
            notebook = Json.read(text.replaceFirst("^\uFEFF", ""), JsonNode.class);
        } catch (IllegalArgumentException e) {
            throw new LakeviewsException(CommonError.INVALID_REQUEST, file + " is not a notebook. Export it again.", e);
        }
        String language = notebook.at("/metadata/microsoft/language")
                .asText(notebook.at("/metadata/language_info/name").asText());
        return notebook.path("cells")
                .valueStream()
                .filter(cell -> cell.path("cell_type").asText().equals("code"))
                .filter(cell ->
                        !cell.at("/metadata/microsoft/language").asText().matches("markdown|html"))
                .map(cell -> new Cell(
                        cell.path("source").isArray()
                                ? cell.path("source")
                                        .valueStream()
                                        .map(JsonNode::asText)
                                        .collect(joining())
                                : cell.path("source").asText(),
                        cell.at("/metadata/microsoft/language").asText(language).endsWith("sql"),
                        0))
                .toList();
    }

    private static List<Cell> gitCells(String text, boolean sqlByDefault) {
        List<String> lines = text.lines().toList();
        List<Cell> cells = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            Matcher section = SECTION.matcher(lines.get(i));
            if (section.matches() && section.group(1).equals("CELL")) {
                cells.add(new Cell(
                        lines.stream()
                                .skip(i + 1L)
                                .takeWhile(SECTION.asMatchPredicate().negate())
                                .map(line -> line.replaceFirst("^(--|#) MAGIC ?", ""))
                                .collect(joining("\n")),
                        sqlByDefault,
                        i + 2));
            }
        }
        return cells;
    }
}
