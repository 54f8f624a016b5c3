package io.lakeviews.engine.files;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import com.univocity.parsers.csv.UnescapedQuoteHandling;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.lake.Disk;
import io.lakeviews.lake.Places;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.SequenceReader;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The records of one CSV file, after its header. Blank rows and repeats of the header are left out. */
final class CsvFile implements AutoCloseable {
    static final int MAX_FIELD_CHARS = 16 << 20;
    private static final int MAX_COLUMNS = 4096;
    private static final int SAMPLE_CHARS = 16 << 10;
    private static final String DELIMITERS = ",;\t|";
    /** Follows the last line. A quote that is never closed swallows it. */
    private static final String END = "\uFFFF";

    private final SourceFile file;
    private final FileOptions options;
    private final CsvParser parser;
    private final List<String> names = new ArrayList<>();
    private String @Nullable [] header;
    private String @Nullable [] pending;
    private long line;
    private boolean ended;

    CsvFile(SourceFile file, FileOptions options) {
        this.file = file;
        this.options = options;
        String sample = sample();
        CsvParserSettings settings = settings();
        settings.getFormat().setDelimiter(options.delimiter().orElseGet(() -> detectDelimiter(sample)));
        // Splitting at line feeds also reads a file that mixes them with CRLF.
        settings.setLineSeparatorDetectionEnabled(!sample.contains("\n"));
        this.parser = new CsvParser(settings);
        parsing(() -> {
            parser.beginParsing(
                    new SequenceReader(open(options.encoding().newDecoder()), new StringReader("\n" + END + "\n")));
            return parser;
        });
        try {
            readHeader();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Empty for an empty file. A column with no name has the empty one. */
    List<String> names() {
        return names;
    }

    /** Null at the end. */
    String @Nullable [] next() {
        String[] fields = pending != null ? pending : record();
        pending = null;
        while (fields != null && header != null && names.size() > 1 && Arrays.equals(fields, header)) {
            fields = record();
        }
        return fields;
    }

    long line() {
        return line;
    }

    /** Of the last record. */
    String text() {
        return parser.getContext().currentParsedContent().strip();
    }

    @Override
    public void close() {
        parser.stopParsing();
    }

    private void readHeader() {
        String[] first = record();
        if (first == null) {
            return;
        }
        if (first[0].indexOf('\0') >= 0) {
            throw badEncoding(1);
        }
        if (!options.isOn("header")) {
            StructType pinned = options.pinned();
            IntStream.range(0, first.length)
                    .forEach(i -> names.add(
                            pinned.length() == first.length ? pinned.apply(i).name() : "_c" + i));
            pending = first;
            return;
        }
        long headerLine = line;
        header = first;
        Arrays.stream(first).map(String::strip).forEach(names::add);
        List<String> named = names.stream()
                .filter(name -> !name.isEmpty())
                .map(ColumnProfile::key)
                .toList();
        pending = record();
        long below = pending == null
                ? 0
                : Arrays.stream(pending).filter(field -> !field.isBlank()).count();
        if ((named.size() == 1 && below > (names.size() == 2 && names.get(0).isEmpty() ? 2 : 1))
                || (named.size() == 2 && below > 3)) {
            throw file.invalid(
                    headerLine,
                    "this looks like a title above the header, since the next row has " + below
                            + " values. Remove it, or start it with the character in the option comment.");
        }
        named.stream()
                .filter(name -> named.indexOf(name) != named.lastIndexOf(name))
                .findFirst()
                .ifPresent(name -> {
                    throw file.invalid(headerLine, "the header has the column " + name + " twice. Rename one of them.");
                });
    }

    private String @Nullable [] record() {
        while (!ended) {
            long start = parser.getContext().currentLine() + 1;
            String[] fields =
                    parsing(() -> Optional.ofNullable(parser.parseNext())).orElse(new String[] {"\n" + END});
            int last = fields.length - 1;
            line = start;
            if (fields[last].contains(END)) {
                ended = true;
                if (!fields[0].equals(END)) {
                    throw file.invalid(start, "a quote is opened and never closed. Close it, or set the option quote.");
                }
            } else {

                fields[last] = fields[last].endsWith("\r")
                        ? fields[last].substring(0, fields[last].length() - 1)
                        : fields[last];
                for (String field : fields) {
                    if (!field.isBlank()) {
                        return fields;
                    }
                }
            }
        }
        return null;
    }

    private <T> T parsing(Disk.Operation<T> step) {
        try {
            return step.run();
        } catch (IOException | TextParsingException | IllegalStateException e) {
            Throwable cause = Throwables.getRootCause(e);
            if (cause instanceof CharacterCodingException) {
                throw badEncoding(firstUndecodableLine());
            }
            if (cause instanceof java.util.zip.ZipException || cause instanceof EOFException) {
                throw file.invalid(" is not a whole gzip file. Copy it again.");
            }
            if (cause instanceof IOException failure) {
                throw new UncheckedIOException(failure);
            }
            long at = e instanceof TextParsingException located ? located.getLineIndex() + 1 : line;
            throw cause instanceof ArrayIndexOutOfBoundsException
                    ? file.invalid(
                            at,
                            "a field is longer than " + MAX_FIELD_CHARS + " characters, or a row has over "
                                    + MAX_COLUMNS + " fields. Look for a quote that is not closed.")
                    : file.invalid(
                            at, "a quote inside a quoted value is not doubled. Double it, or set the option escape.");
        }
    }

    private LakeviewsException badEncoding(long at) {
        return file.invalid(
                at,
                "the bytes are not " + options.encoding()
                        + " text. Set the option encoding, for example to Windows-1252 or UTF-16.");
    }

    private long firstUndecodableLine() {
        return Disk.unchecked(() -> {
            try (BufferedReader lines = new BufferedReader(open(lenientDecoder()))) {
                return lines.lines()
                                .takeWhile(text -> text.indexOf('\uFFFD') < 0)
                                .count()
                        + 1;
            }
        });
    }

    private String sample() {
        return parsing(() -> {
            try (Reader text = open(lenientDecoder())) {
                char[] start = new char[SAMPLE_CHARS];
                return new String(start, 0, org.apache.commons.io.IOUtils.read(text, start));
            }
        });
    }

    /** The first row decides. Only if it has no delimiter, as a title has none, do the rows below it. */
    private String detectDelimiter(String sample) {
        List<String> lines = sample.lines()
                .filter(text -> !text.isBlank()
                        && options.text("comment")
                                .filter(mark -> !mark.isEmpty() && text.startsWith(mark))
                                .isEmpty())
                .limit(20)
                .map(text -> text.replaceAll("\"[^\"]*\"", "x"))
                .toList();
        List<String> delimited = lines.stream()
                .filter(CharMatcher.anyOf(DELIMITERS)::matchesAnyOf)
                .toList();
        if (delimited.isEmpty()
                || (!delimited.get(0).equals(lines.get(0)) && delimited.size() < Math.max(2, lines.size() - 2))) {
            return ",";
        }
        CsvParserSettings settings = settings();
        settings.setDelimiterDetectionEnabled(true, DELIMITERS.toCharArray());
        CsvParser detector = new CsvParser(settings);
        // Other punctuation in column names would mislead the detector.
        detector.parseAll(new StringReader(
                (CharMatcher.noneOf(DELIMITERS).collapseFrom(delimited.get(0), 'x') + "\n").repeat(2)));
        return detector.getDetectedFormat().getDelimiterString();
    }

    private CharsetDecoder lenientDecoder() {
        return options.encoding()
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE);
    }

    private Reader open(CharsetDecoder decoder) throws IOException {
        InputStream bytes = Files.newInputStream(Places.of(file.location()));
        boolean zipped = file.location().toLowerCase(Locale.ROOT).endsWith(".gz");
        return new InputStreamReader(
                BOMInputStream.builder()
                        .setInputStream(zipped ? new java.util.zip.GZIPInputStream(bytes, 1 << 16) : bytes)
                        .get(),
                decoder);
    }

    private CsvParserSettings settings() {
        CsvParserSettings settings = new CsvParserSettings();
        char quote = character("quote", '"');
        settings.getFormat().setQuote(quote);
        settings.getFormat().setQuoteEscape(character("escape", quote));
        settings.getFormat().setComment(character("comment", '\0'));
        settings.setCommentProcessingEnabled(options.text("comment").isPresent());
        settings.setIgnoreLeadingWhitespaces(options.isOn("ignoreLeadingWhiteSpace"));
        settings.setIgnoreTrailingWhitespaces(options.isOn("ignoreTrailingWhiteSpace"));
        settings.getFormat().setLineSeparator("\n");
        settings.setNormalizeLineEndingsWithinQuotes(false);
        settings.setUnescapedQuoteHandling(UnescapedQuoteHandling.RAISE_ERROR);
        settings.setSkipEmptyLines(false);
        settings.setNullValue("");
        settings.setEmptyValue("");
        settings.setMaxColumns(MAX_COLUMNS);
        settings.setMaxCharsPerColumn(
                file.size() < MAX_FIELD_CHARS
                                && !file.location().toLowerCase(Locale.ROOT).endsWith(".gz")
                        ? -1
                        : MAX_FIELD_CHARS);
        settings.setInputBufferSize(1 << 16);
        settings.setReadInputOnSeparateThread(false);
        settings.setErrorContentLength(0);
        return settings;
    }

    private char character(String option, char otherwise) {
        return options.text(option)
                .map(text -> text.isEmpty() ? '\0' : text.charAt(0))
                .orElse(otherwise);
    }
}
